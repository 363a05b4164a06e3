import { counted } from '../counted.js';
import { isLoss } from '../policy/finding.js';
import type { Alert, Ending } from './alert.js';
import { shortLine } from './plain-text.js';
import { isStillBlocked, leavesTrafficBlocked, openEntries } from './standing.js';
import { checkNames } from './telling-findings.js';

/** Leaves room in a subject for the group's id and what happened. */
const NAME_LENGTH = 28;

/** For the headlines whose last words matter most. */
const SHORT_NAME_LENGTH = 16;

const UNFIXED: Record<Exclude<Ending, 'fixed'>, string> = {
  accepted: 'was accepted as it is',
  deleted: 'was deleted',
  expired: 'expired without a fix',
};

/** The outcome first, then the group. */
export function headline(alert: Alert): string {
  const isFlapping = alert.flapping && alert.outcome !== 'resolved';
  return `${outcomeHeadline(alert)}${isFlapping ? ' (flapping)' : ''}`;
}

function outcomeHeadline(alert: Alert): string {
  const { outcome, findings, digest, notes } = alert;
  if (alert.test)
    return `Test: ${alert.state === 'open' ? 'an incident opens' : 'the incident closes'}, and nothing is wrong`;
  if (digest) return digestHeadline(alert, digest);
  if (alert.operator) return `Operator: ${operatorAction(alert)}`;
  const group = groupLabel(alert, NAME_LENGTH);
  const happened = shortLine(notes[0] ?? group, 130);
  const checks = checkNames(findings);
  const missing = listLength(alert, 'missing', alert.missing);
  const trouble =
    missing > 0 && findings.some(isLoss) ? `lacks ${counted(missing, 'rule')}` : checks && `fails ${checks}`;
  if (outcome === 'resolved' && !alert.groupId) return `Resolved: ${happened}`;
  if (outcome === 'resolved') return `Resolved: ${endingOf(alert)}`;
  if (alert.mayBeUnwanted) return `Alert: the restore of ${groupLabel(alert, SHORT_NAME_LENGTH)} may be unwanted`;
  if (outcome === 'restored') return `Restored: ${group}, ${changeSummary(alert) || 'as it should be'}`;
  if (outcome === 'partly-restored') return `Partly restored: ${group} ${trouble}`.trimEnd();
  if (!trouble) return `${outcome === 'failed' ? 'Failed' : 'Alert'}: ${happened}`;
  if (outcome === 'failed') return `Restore failed: ${group} ${trouble}`;
  const what = alert.holds.includes('trusted-caller') ? 'was changed by a trusted caller' : trouble;
  return `${findings.some(isLoss) ? 'Not restored' : 'Alert'}: ${group} ${what}`;
}

export function groupLabel({ groupId, groupName }: Pick<Alert, 'groupId' | 'groupName'>, nameLength: number): string {
  if (!groupId) return 'all groups';
  const id = shortLine(groupId, 30);
  return groupName ? `${shortLine(groupName, nameLength)} (${id})` : id;
}

/** `3 rules put back, 1 rule revoked`. Empty when nothing changed. */
export function changeSummary(alert: Alert): string {
  const verbs = [
    ['added', 'put back'],
    ['revoked', 'revoked'],
    ['redescribed', 'redescribed'],
  ] as const;
  return verbs
    .flatMap(([list, verb]) => {
      const rules = listLength(alert, `changes.${list}`, alert.changes?.[list]);
      return rules > 0 ? [`${counted(rules, 'rule')} ${verb}`] : [];
    })
    .join(', ');
}

/** The length that a list had before the alert was cut to size. */
function listLength({ cut }: Alert, path: string, list: readonly unknown[] = []): number {
  return list.length + (cut?.omitted[path] ?? 0);
}

function endingOf(alert: Alert): string {
  const { ending = 'fixed', findings } = alert;
  if (isStillBlocked(alert)) {
    return `${groupLabel(alert, SHORT_NAME_LENGTH)} ${ending === 'fixed' ? 'closed' : ending}, traffic still blocked`;
  }
  const group = groupLabel(alert, NAME_LENGTH);
  if (ending !== 'fixed') return `${group} ${UNFIXED[ending]}`;
  return findings.length > 0 ? `${group} is clear of ${checkNames(findings)}` : group;
}

function digestHeadline(alert: Alert, { kind, total, groups }: NonNullable<Alert['digest']>): string {
  const named = counted(total, 'group');
  const isOver = alert.state === 'closed' && openEntries(groups).length === 0;
  const over = leavesTrafficBlocked(alert) ? 'all closed, some traffic still blocked' : 'all closed';
  const accounts = new Set(groups.flatMap(({ account }) => account ?? [])).size;
  const scope = accounts > 0 ? `from ${counted(accounts, 'account')}` : `about ${named}`;
  if (kind === 'storm') return `Digest: a storm of alerts ${scope}, ${isOver ? over : 'with open incidents'}`;
  if (kind === 'breaker')
    return isOver ? `Digest: the breaker held ${named}, ${over}` : `Not restored: the breaker held ${named}`;
  const failing = listLength(alert, 'digest.groups', groups);
  return `Digest: ${failing > 0 ? `findings in ${failing} of` : 'no findings in'} ${named}`;
}

function operatorAction(alert: Alert): string {
  const group = groupLabel(alert, NAME_LENGTH);
  const { operator, changes } = alert;
  if (operator?.action === 'deploy') return 'a deploy changed the guardrail';
  if (operator?.action === 'pause') return `paused restores for ${group}`;
  if (operator?.action === 'resume') return `resumed restores for ${group}`;
  if (operator?.action === 'accept') {
    return operator.incidentId ? `accepted an incident of ${group}` : `accepted ${group} as it is`;
  }
  if (operator?.action === 'release') return `released ${group} from quarantine`;
  const isWhole = alert.outcome !== 'failed' && !changes?.skipped.length;
  if (operator?.action === 'quarantine') return `${isWhole ? '' : 'partly '}quarantined ${group}`;
  if (operator?.undo) {
    return `${isWhole ? 'undid' : changeSummary(alert) ? 'partly undid' : 'could not undo'} a restore of ${group}`;
  }
  if (isWhole && !alert.missing?.length) return `restored ${group}`;
  return `${changeSummary(alert) ? 'partly restored' : 'could not restore'} ${group}`;
}
