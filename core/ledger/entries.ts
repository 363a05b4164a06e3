import type { Alert } from '../alerts/alert.js';
import { tellingFindings } from '../alerts/telling-findings.js';
import type { Context } from '../decide/context.js';
import type { GroupRecord } from '../model/record.js';
import { distinct } from '../rules/diff.js';
import { hash } from '../rules/fingerprint.js';
import { DEFAULT_EGRESS, type Rule } from '../rules/rule.js';
import { DAY, isoTime, wholeSecond } from '../time.js';
import type { WatchedCall } from '../trail/call.js';
import { statedCaller } from '../trail/caller.js';
import type { Entry } from './entry.js';

// What the ledger is told, as entries. The same news always gives the same id and time, so a repeat is recognized.

/** Of a message in the ledger's queue. What a record has from before that is entered, and may have expired. */
const LONGEST_WAIT = 14 * DAY;

type Home = Pick<Context, 'account' | 'region'>;

export function callEntry(
  { call, group, newGroup }: WatchedCall,
  groupId: string | null,
  { account, region, ownRoles }: Home & Partial<Pick<Context, 'ownRoles'>>,
): Entry {
  const { id, at, kind, caller, result, errorCode, rules, ruleIds } = call;
  const isOk = result === 'ok';
  const changesRules = isOk && (kind === 'authorize' || kind === 'revoke');
  const requested = kind === 'modify' ? rules.map(({ direction: _unknown, ...rule }) => rule) : rules;
  return {
    id,
    time: isoTime(at),
    account,
    region,
    groupId,
    groupName: newGroup?.name ?? ('name' in group ? group.name : undefined),
    kind,
    caller,
    byGuardrail: Object.values(ownRoles ?? {}).includes(caller.arn) || undefined,
    added: isOk && kind === 'create' ? [DEFAULT_EGRESS] : changesRules && kind === 'authorize' ? rules : [],
    removed: changesRules && kind === 'revoke' ? rules : [],
    error: errorCode,
    requested: !changesRules && rules.length > 0 ? requested : undefined,
    ruleIds,
    vpcId: newGroup?.vpcId,
    tags: newGroup && Object.entries(newGroup.tags).map(([key, value]) => ({ key, value })),
    why: 'unknown' in group && isOk ? group.unknown : undefined,
  };
}

export function unexplainedEntries(
  { groupId, unexplained = [] }: GroupRecord,
  { account, region }: Home,
  now: number,
): Entry[] {
  return unexplained
    .filter(({ at }) => at > now - LONGEST_WAIT)
    .map(({ after, at, added, removed, deleted }) => ({
      id: `unexplained-${hash(`${groupId} ${at}`)}`,
      // As a call's, so that it comes before the restore and the alert that answer it.
      time: isoTime(wholeSecond(at)),
      account,
      region,
      groupId,
      kind: 'unexplained',
      caller: null,
      added: bare(added),
      removed: bare(removed),
      after: after > 0 ? isoTime(after) : undefined,
      deleted,
    }));
}

/** `name` is the same for every copy of the alert. */
export function alertEntry(alert: Alert, name: string): Entry {
  const { time, account, region, groupId, groupName, incidentId, outcome, findings, changes, operator, notes } = alert;
  const common = {
    id: `alert-${name}`,
    ...{ time, account, region, groupId, groupName },
    added: bare(changes?.added),
    removed: bare(changes?.revoked),
  };
  if (operator && outcome === 'operator') {
    const { action, reason, by } = operator;
    const about = { incidentId: operator.incidentId ?? incidentId, action, reason, why: notes.join(' ') };
    return { ...common, kind: 'operator', caller: by ? statedCaller(by) : null, ...about };
  }
  const { state, severity, ending, wouldRestore, noTrail, holds, missing = [] } = alert;
  const isAboutFindings = findings.length > 0 && outcome !== 'resolved' && !alert.mayBeUnwanted;
  const sentences = isAboutFindings ? tellingFindings(findings).map(({ message }) => message) : notes;
  const checks = [...new Set(findings.map(({ check }) => check))];
  const lost = outcome === 'resolved' ? [] : distinct(bare([...missing, ...common.added]));
  return {
    ...common,
    kind: 'alert',
    caller: alert.caller,
    incidentId,
    why: sentences.slice(0, 5).join(' '),
    alert: { outcome, state, severity, ending, wouldRestore, noTrail, checks, holds, lost },
  };
}

/** As a call would give them. */
function bare(rules: readonly (Rule & { formerId?: string })[] = []): Rule[] {
  return rules.map(({ tags: _tags, formerId: _formerId, ...rule }) => rule);
}
