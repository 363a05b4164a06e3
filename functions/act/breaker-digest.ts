import pMap from 'p-map';
import * as z from 'zod/mini';
import { type Alert, type GroupSummary, groupSummarySchema } from '../alerts/alert.js';
import { blankAlert } from '../decide/blank-alert.js';
import type { GroupRecord } from '../decide/record.js';
import { findingKey, isLoss } from '../policy/finding.js';
import { policyFor } from '../policy/policy.js';
import { contextOf, type Services } from '../services.js';
import { S3_CONCURRENCY, type Slot, update } from '../store/objects.js';
import { readRecord } from '../store/records.js';
import { SECOND } from '../time.js';
import { reportUnreadable } from './unreadable.js';

/** Long enough to gather one bad deploy's groups, and still within two minutes of the first. */
const GATHER_SECONDS = 90;
const SEND_SECONDS = 20;

const schema = z.object({
  groups: z.array(z.extend(groupSummarySchema, { heldAt: z.number() })),
  /** The digest that is being sent, of the first `count` groups. */
  sending: z.optional(z.object({ incidentId: z.string(), count: z.number(), holder: z.string(), until: z.number() })),
});
type Held = z.infer<typeof schema>;

const HELD: Slot<Held> = { key: 'state/held.json', schema, initial: { groups: [] } };

/** True if only the breaker kept the group from being restored. */
export function sharesDigest({ outcome, holds, findings }: Alert, { group }: GroupRecord, services: Services): boolean {
  if (outcome !== 'alerted' || !holds.includes('breaker') || !group) return false;
  const { checks } = policyFor(services.settings, group, services.clock.now());
  return (
    holds.every((hold) => hold === 'breaker' || hold === 'sensitive-rule' || hold === 'too-late') &&
    findings.some(({ check }) => checks[check].action === 'restore')
  );
}

export async function holdForDigest(services: Services, alert: Alert): Promise<void> {
  const { groupId, groupName, incidentId, findings, holds, snapshotKnownGood } = alert;
  // Every held group rewrites this object, so the lost rules stay in the group's record until the digest is sent.
  const brief = findings.map((finding) => (isLoss(finding) ? { ...finding, rules: [] } : finding));
  const summary = { groupId: groupId ?? '', groupName, incidentId, findings: brief, holds, snapshotKnownGood };
  const isRepeat = (other: Held['groups'][number]): boolean =>
    other.snapshotKnownGood === snapshotKnownGood && other.groupId === groupId;
  const stored = await update(services, HELD, (held) =>
    held.groups.some(isRepeat)
      ? held
      : { ...held, groups: [...held.groups, { ...summary, heldAt: services.clock.now() }] },
  ).catch((error) => reportUnreadable(services, error));
  if (stored) await services.queue.send({ type: 'breaker-digest' }, GATHER_SECONDS);
  else await services.topic.publish(alert);
}

/** Sends the digest once its oldest group has waited long enough. Each held group has a reminder of its own. */
export async function sendBreakerDigest(services: Services, redelivered = false): Promise<void> {
  const context = contextOf(services);
  const { now } = context;
  const blank = blankAlert(context, 'digest', 'breaker');
  const holder = crypto.randomUUID();
  const claim = (held: Held): Held => {
    const isDue = (held.groups[0]?.heldAt ?? now) <= now - (GATHER_SECONDS - 1) * SECOND;
    if (!isDue || (held.sending && held.sending.until > now)) return held;
    const digest = held.sending ?? { incidentId: blank.incidentId, count: held.groups.length };
    return { ...held, sending: { ...digest, holder, until: now + SEND_SECONDS * SECOND } };
  };
  const stored = await update(services, HELD, claim);
  const { sending } = stored.value;
  if (!sending) return;
  const isOurs = sending.holder === holder;
  // The sender may die or fail, and groups that come meanwhile have still to go.
  if (isOurs || redelivered) await services.queue.send({ type: 'breaker-digest' }, SEND_SECONDS);
  if (!isOurs) return;

  const groups = await pMap(stored.value.groups.slice(0, sending.count), (held) => withLostRules(services, held), {
    concurrency: S3_CONCURRENCY,
  });
  const digest = { kind: 'breaker' as const, total: groups.length, groups };
  await services.topic.publish({ ...blank, incidentId: sending.incidentId, holds: ['breaker'], digest });
  const sent = (held: Held): Held =>
    held.sending?.incidentId === sending.incidentId ? { groups: held.groups.slice(sending.count) } : held;
  await update(services, HELD, sent, stored);
}

async function withLostRules(
  services: Services,
  { heldAt: _heldAt, ...summary }: Held['groups'][number],
): Promise<GroupSummary> {
  const stored = await readRecord(services, summary.groupId).catch((error) => reportUnreadable(services, error));
  const open = new Map(stored?.value.problems.map(({ finding }) => [findingKey(finding), finding]));
  return { ...summary, findings: summary.findings.map((finding) => open.get(findingKey(finding)) ?? finding) };
}
