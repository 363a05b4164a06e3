import type { Changes, GroupSummary, Skipped } from '../../core/alerts/alert.js';
import type { ChannelResult } from '../../core/channels/channel-test.js';
import type { Forecast } from '../../core/decide/forecast.js';
import type { Aftermath } from '../../core/decide/operator/failed-deploy.js';
import type { Judgement } from '../../core/model/judgement.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import type { MatchedOverride, Policy } from '../../core/policy/policy.js';
import type { ChannelId } from '../../core/policy/routes.js';
import type { Severity } from '../../core/policy/severity.js';
import type { Diff } from '../../core/rules/diff.js';
import type { Direction, Rule } from '../../core/rules/rule.js';
import type { Caller } from '../../core/trail/call.js';
import type { SubscriptionCount, TrailStatus, Undelivered } from '../ports.js';
import type { Swept } from '../sweep/swept.js';
import type { ChangesPage, LedgerPage, Shown } from './ledger-answers.js';

// What the control function answers. Times are ISO 8601.

export type { Forecast };

export interface GroupRestore {
  groupId: string;
  groupName?: string;
  /** `pending`: the restore is recorded but not yet confirmed, and an alert will say how it ended. */
  outcome: 'restored' | 'partly-restored' | 'failed' | 'pending' | 'no-change' | 'dry-run';
  /** `known-good`, a snapshot's id or an incident's. */
  target?: string;
  /** From the group as it was to the target. */
  plan?: Diff;
  /** Rules that the plan leaves out, and that `force` would add. */
  needsForce?: Skipped[];
  /** The command line that adds those too. */
  forceCommand?: string;
  changes?: Changes;
  /** The id of this restore's announcement. Restore it with `undo` to reverse the restore. */
  incidentId?: string;
  /** The group's incidents that are still open. */
  stillOpen?: string[];
  /** Restore this snapshot to undo. */
  snapshotBefore?: string;
  snapshotAfter?: string;
  /** With `no-change`: the latest snapshot that differs from the group. */
  latestDifferent?: string;
  message?: string;
}

export interface RestoreOfMany {
  outcome: GroupRestore['outcome'];
  results: GroupRestore[];
  /** Groups that this answer had no time or no room for. */
  remaining: string[];
  /** Send the same request again with this, for the remaining groups. */
  nextToken?: string;
}

export function overallOutcome(results: readonly GroupRestore[]): GroupRestore['outcome'] {
  const worstFirst = ['failed', 'partly-restored', 'pending', 'dry-run', 'restored'] as const;
  return worstFirst.find((outcome) => results.some((result) => result.outcome === outcome)) ?? 'no-change';
}

export interface SnapshotEntry {
  id: string;
  time: string;
  cause: Snapshot['cause'];
  caller: Caller | null;
  /** Where several callers' changes fell together: how many rules each added and removed. */
  callers?: Snapshot['callers'];
  rules: Record<Direction, number>;
  /** How many rules came and went since the group's previous state. */
  added: number;
  removed: number;
}

export interface History {
  groupId: string;
  groupName?: string;
  snapshots: SnapshotEntry[];
  nextToken?: string;
}

export interface GroupDiff extends Diff {
  groupId: string;
  groupName?: string;
  /** `known-good`, `live` or a snapshot's id. */
  from: string;
  to: string;
}

export interface Accepted {
  outcome: 'accepted';
  groupId: string;
  groupName?: string;
  snapshot: string;
  /** From the former known good to the new one. */
  change: Diff;
}

export interface AcceptedMany {
  outcome: 'accepted' | 'no-change' | 'failed';
  results: (Accepted | { outcome: 'no-change' | 'failed'; groupId: string; message: string })[];
  remaining: string[];
  nextToken?: string;
}

export interface FailedDeploy extends Aftermath {
  groupId: string;
  /** Of the alert that this request has led to. */
  incidentId?: string;
  /** The ids of the group's open incidents. */
  open: string[];
}

export interface Quarantined extends Pick<GroupRestore, 'groupId' | 'groupName' | 'changes' | 'message'> {
  /** `failed`: the quarantine stands, but some rules could not be revoked. `pending`: reads do not show it yet. */
  outcome: 'quarantined' | 'failed' | 'pending';
  /** The group before its quarantine. */
  snapshotBefore: string;
}

export interface Released {
  outcome: 'released' | 'no-change';
  groupId: string;
  groupName?: string;
  /** The group before its quarantine. Restore this snapshot to get its rules back. */
  snapshotBefore?: string;
}

export interface Explanation {
  groupId: string;
  groupName?: string;
  /** The ids of the group's open incidents. */
  open: string[];
  /** No restore touches the group until it is released. */
  quarantined: boolean;
  /** The rules that an alert has named, and whose traffic was still blocked at the last judgement. */
  missing: Rule[];
  /** Those of them that a restore skips unless it is given `force`. */
  needsForce: Skipped[];
  /** Newest first. */
  decisions: Judgement[];
  /** The settings in force for the group. `overrides` has only those that matched, in the order of the settings. */
  policy: Pick<
    Policy,
    | 'mode'
    | 'ignore'
    | 'checks'
    | 'restoreAfterDeploys'
    | 'trustedCallers'
    | 'settleSeconds'
    | 'deploySettleSeconds'
    | 'probationSeconds'
    | 'incidentDays'
  > & { overrides: MatchedOverride[] };
}

export interface PauseEntry {
  /** Null for every group. */
  groupId: string | null;
  until: string;
  reason?: string;
}

export interface Pauses {
  outcome: 'paused' | 'resumed' | 'no-change';
  /** The pauses now in force. */
  pauses: PauseEntry[];
}

export interface GroupStatus {
  groupId: string;
  groupName?: string;
  /** Null until the group has been judged once. It includes the missing rules. */
  knownGood: Record<Direction, number> | null;
  /** What the group has at this moment. */
  live: Record<Direction, number>;
  /** The rules that are blocked at this moment, and that keep an incident open or have not been alerted yet. */
  missing: Rule[];
  lastEvent: string | null;
  /** Calls are waiting to be judged, or a restore is under way. */
  busy: boolean;
  /** If a person revoked every ingress rule now. For a group without any, every egress rule. */
  wipe: Forecast;
  /** If a deploy tool revoked the same rules and EC2 rejected its Authorize. */
  failedDeploy: Forecast;
}

export interface Status {
  mode: 'restore' | 'alert';
  /** The release that is deployed, and a hash of its settings. */
  version: string;
  settingsVersion: string;
  /** One entry for each open incident. With `groupId`: that group's, and without an `incidentId` what is not reported yet. */
  open: (GroupSummary & { since: string })[];
  /** Groups with an open incident that are on later pages. */
  openNotShown: number;
  nextToken?: string;
  quarantined: { groupId: string; groupName?: string; since: string; reason: string }[];
  pauses: PauseEntry[];
  breaker: { restoredInLastHour: number; limit: number };
  lastEvent: string | null;
  lastSweep: string | null;
  trail: TrailStatus;
  /** Of the alert topic, the channels' one included. Null when SNS would not say. */
  subscriptions: SubscriptionCount | null;
  /** E-mail addresses that were confirmed, and that got nothing any more at the last sweep. */
  suspendedEmails: string[];
  /** The channels that have not taken a message. `why` is their last answer. */
  failingChannels: { channel: ChannelId; secret?: string; since: string; why: string; waiting: number }[];
  /** Only in a member: the alerts and alarms that its hub has not taken. */
  hubBacklog?: Undelivered;
  /** Keys of stored objects that are corrupt or of a newer format. */
  unreadable: string[];
  group?: GroupStatus;
}

export interface Tested {
  /** `failed` if the topic or a channel did not take both messages. */
  outcome: 'sent' | 'failed';
  incidentId: string;
  /** `error` is SNS's, if it did not take them. */
  topic: { error?: string; subscriptions: SubscriptionCount | null };
  channels: ChannelResult[];
  /** With `groupId`: every route, by its position from 0, and whether the group matches it. */
  routes?: { index: number; matches: boolean; minSeverity: Severity }[];
}

/** An answer that would not fit even as one page says how many entries each of its lists lost. */
export interface Cut {
  cut?: { omitted: Record<string, number> };
}

export interface Answers {
  restore: GroupRestore | RestoreOfMany;
  history: History;
  diff: GroupDiff;
  changes: ChangesPage;
  show: Shown;
  ledger: LedgerPage;
  accept: Accepted | AcceptedMany;
  'deploy-failed': FailedDeploy;
  quarantine: Quarantined;
  release: Released;
  explain: Explanation;
  pause: Pauses;
  resume: Pauses;
  status: Status;
  sweep: Swept;
  'test-alert': Tested;
}
