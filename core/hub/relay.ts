import type { Alert } from '../alerts/alert.js';
import { theRest } from '../alerts/next-steps.js';
import { MEMBER_CONTROL_FUNCTION } from '../hub-names.js';
import { INCIDENT_ID } from '../incident-id.js';
import { hash } from '../rules/fingerprint.js';
import type { Member } from './messages.js';

// A member's alert as the hub tells it. Where it is from, and every command, are the hub's own words.

interface Named {
  incidentId?: string;
}

/** The parts of an alert that name an incident. */
export function idsIn(alert: Alert): Named[] {
  return [alert, alert.operator ?? {}, ...(alert.digest?.groups ?? [])];
}

/** The ids that a member may have made. */
export function claimable(parts: readonly Named[]): string[] {
  return [...new Set(parts.map(({ incidentId = '' }) => incidentId))].filter((id) => INCIDENT_ID.test(id));
}

/**
 * Pages and digests end by an incident's id alone. So an id that is not among the member's `own` is replaced by one
 * that no other sender can have.
 */
export function renamed<Part extends Named>(part: Part, { account, region }: Member, own: ReadonlySet<string>): Part {
  const { incidentId } = part;
  if (incidentId === undefined || own.has(incidentId)) return part;
  return { ...part, incidentId: `via-${hash(`${account} ${region} ${incidentId}`)}` };
}

export function relayed(alert: Alert, member: Member, own: ReadonlySet<string>, partition: string): Alert {
  const { operator, digest, cut } = alert;
  const told: Alert = {
    ...renamed(alert, member, own),
    ...about(member, partition),
    operator: operator && renamed(operator, member, own),
    digest: digest && {
      ...digest,
      groups: digest.groups.map(({ account: _account, region: _region, ...entry }) => renamed(entry, member, own)),
    },
    trouble: undefined,
    nextSteps: undefined,
  };
  return { ...told, cut: cut && { omitted: cut.omitted, rest: theRest(told) } };
}

/** The function is named by its ARN, so that a line which is run with other credentials cannot reach another install. */
export function about(
  { account, region }: Member,
  partition: string,
): Pick<Alert, 'viaHub' | 'account' | 'region' | 'controlFunction'> {
  const controlFunction = `arn:${partition}:lambda:${region}:${account}:function:${MEMBER_CONTROL_FUNCTION}`;
  return { viaHub: true, account, region, controlFunction };
}

/** What the hub says of itself, and its digests, have ids that no member's alert can have. */
export function asHubs(alert: Alert): Alert {
  return alert.viaHub ? alert : { ...alert, viaHub: true, incidentId: alert.incidentId.replace(/^inc-/, 'hub-') };
}
