import type { Alert, GroupSummary } from '../../alerts/alert.js';
import { headline } from '../../alerts/headline.js';
import { subjectCount } from '../../alerts/standing.js';
import type { Held, Lane, Sending, Waiting } from '../../model/held.js';
import type { Settings } from '../../policy/settings.js';
import { worstOf } from '../../policy/severity.js';
import { hash } from '../../rules/fingerprint.js';
import { isoTime } from '../../time.js';
import { blankAlert, orNothing } from '../blank-alert.js';
import type { Context } from '../context.js';
import { leftOpen } from './open-digests.js';

// Waiting alerts as the messages that carry them.

type Kind = Exclude<Lane, 'alone'>;

/** Of SNS's 256 kB. The rest is for the e-mail's text, which has a line for each entry. */
const BYTES_PER_DIGEST = 160_000;
const ENTRIES_PER_DIGEST = 200;
/** The entries share these places for each of their lists, so that large groups do not turn one storm into many messages. */
const PLACES = { shared: 300, atLeast: 2, atMost: 60 };

/** An alert as one of `among` entries. Without its file, it is what the waiting list knows of it. */
export function entryFor(
  waiting: Waiting,
  alert: Alert | undefined,
  among: number,
  { routes }: Settings,
): GroupSummary {
  const { member, groupId, incidentId, state, severity, ending, summary } = waiting;
  const known = { ...member, groupId, incidentId, state, severity, ending };
  if (!alert) return { findings: [], holds: [], ...summary, ...known };

  const places = Math.min(Math.max(Math.floor(PLACES.shared / among), PLACES.atLeast), PLACES.atMost);
  let omitted = 0;
  const first = <Item>(items: Item[]): Item[] => {
    omitted += Math.max(items.length - places, 0);
    return items.slice(0, places);
  };
  // Losses come first among the findings, and there may be one finding for every rule.
  const findings = alert.findings
    .slice(0, places + PLACES.atLeast)
    .map(({ rules, missing, ...finding }) => ({ ...finding, rules: first(rules), missing: missing && first(missing) }));
  const changes = alert.changes && {
    added: first(alert.changes.added),
    revoked: first(alert.changes.revoked),
    redescribed: first(alert.changes.redescribed),
    skipped: first(alert.changes.skipped),
  };
  const [missing, leftOut] = [alert.missing, alert.leftOut].map((rules) => rules && first(rules));
  omitted += alert.findings.length - findings.length;
  const { groupName, holds, snapshotKnownGood, outcome, time, flapping, mayBeUnwanted, operator } = alert;
  const notes = alert.digest ? [headline(alert)] : alert.notes;
  const tags = Object.entries(alert.groupTags ?? {}).filter(([key]) =>
    routes.some(({ match }) => key in (match?.tags ?? {})),
  );
  return {
    ...known,
    ...{ vpcId: alert.vpcId, groupTags: tags.length > 0 ? Object.fromEntries(tags) : undefined },
    ...{ groupName, outcome, time, findings, holds, snapshotKnownGood, changes, missing, leftOut },
    ...{ flapping, mayBeUnwanted, notes: orNothing(notes), operator, omitted: omitted || undefined },
  };
}

/** For an alert that was to go by itself, and whose file is gone or unreadable. */
export function bareAlert({ member, groupId, incidentId, state, severity, ending }: Waiting, context: Context): Alert {
  const notes = [`The incident is ${state}. The rest of this alert could not be read from the bucket.`];
  const blank = blankAlert(context, ending ? 'resolved' : 'alerted', incidentId);
  return { ...blank, ...member, groupId: groupId || null, incidentId, state, severity, ending, notes };
}

/** As many digests as it takes for SNS to carry every entry. Each attempt at one sending gives the same ones. */
export function digestsOf(
  kind: Kind,
  entries: readonly GroupSummary[],
  { sending, catchUp }: { sending: Sending; catchUp: Held['catchUp'] },
  context: Context,
): Alert[] {
  const sweep = kind === 'sweep' ? catchUp : undefined;
  return inParts(entries).map((groups, part) => {
    return {
      ...blankAlert({ ...context, now: sending.since }, 'digest', kind),
      incidentId: `inc-${hash(`${sending.incidentId} ${kind} ${part}`)}`,
      state: leftOpen(groups).length > 0 ? 'open' : 'closed',
      severity: worstOf(groups.flatMap(({ severity }) => severity ?? [])),
      holds: kind === 'breaker' ? ['breaker'] : [],
      notes: sweep ? [`This is what the first sweep since ${isoTime(sweep.lastSweepAt)} has found.`] : [],
      digest: { kind, total: Math.max(sweep?.total ?? 0, subjectCount(groups)), groups },
    };
  });
}

function inParts(entries: readonly GroupSummary[]): GroupSummary[][] {
  const parts: GroupSummary[][] = [];
  let room = 0;
  for (const entry of entries) {
    // The alert's JSON is a string within SNS's.
    const bytes = Buffer.byteLength(JSON.stringify(JSON.stringify(entry)));
    if (bytes > room || parts.at(-1)?.length === ENTRIES_PER_DIGEST) {
      parts.push([]);
      room = BYTES_PER_DIGEST;
    }
    parts.at(-1)?.push(entry);
    room -= bytes;
  }
  return parts;
}
