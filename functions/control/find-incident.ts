import type { Alert } from '../../core/alerts/alert.js';
import { groupBy } from '../../core/group-by.js';
import { BadRequest } from '../../core/payloads/request.js';
import type { Services } from '../services.js';
import { alertsOf } from '../store/incidents.js';
import { openGroupIds, openIncidents, recordIndex } from '../store/record-index.js';

type FoundIncident =
  | { groupId: string; alerts: Alert[] }
  /** A digest: the ids of the incidents that it names, by group. */
  | { digestOf: Map<string, string[]> };

export async function findIncident(services: Services, incidentId: string): Promise<FoundIncident> {
  const alerts = await alertsOf(services, incidentId);
  const entries = alerts.flatMap(({ digest }) => digest?.groups ?? []);
  if (alerts.some(({ digest }) => digest)) {
    const byGroup = groupBy(
      entries.filter((entry) => entry.incidentId),
      ({ groupId }) => groupId,
    );
    return {
      digestOf: new Map(
        [...byGroup].map(([groupId, some]) => [groupId, some.flatMap((entry) => entry.incidentId ?? [])]),
      ),
    };
  }
  // An incident has no stored alert while its first is being sent, or if it was opened before alerts were stored.
  const groupId =
    alerts.find((alert) => alert.groupId)?.groupId ??
    (await openIncidents(services, openGroupIds(await recordIndex(services)))).find(
      (open) => open.incidentId === incidentId,
    )?.groupId;
  if (groupId) return { groupId, alerts };
  throw new BadRequest(
    `incidentId: no group in ${services.region} has had an incident ${incidentId} within the last ${services.settings.historyDays} days. Check the account and the region.`,
  );
}
