import type { Skipped } from '../../alerts/alert.js';
import type { Rule } from '../../rules/rule.js';
import { skip } from '../skipped.js';

// What to do when EC2 refuses a write. One bad rule gets a whole call rejected, so a call is split until it stands alone.

const DUPLICATE = 'InvalidPermission.Duplicate';
const QUOTA = 'RulesPerSecurityGroupLimitExceeded';
const DENIED = /Unauthorized|AccessDenied|OperationNotPermitted/;
const TAGS_REFUSED = /Unauthorized|Tag/;
const PEER_GONE = /^Invalid(Group|PrefixListI[Dd])\.NotFound$/;

/** A prefix list can weigh as much as the whole quota, so it goes last. */
const PEER_ORDER = ['ipv4', 'ipv6', 'group', 'prefix-list'];

/** The calls to make instead, and the rules to give up on. */
interface Retry {
  batches: Rule[][];
  skipped: Skipped[];
}

/** `present`: the rule is there. `read`: some are, so read the group and ask for the others. `fail`: try again later. */
export function afterRefusedAdd(rules: Rule[], code: string, mayRead: boolean): Retry | 'present' | 'read' | 'fail' {
  if (code === DUPLICATE && rules.length === 1) return 'present';
  // Someone is fixing the group too, or this is our own write, retried after its answer was lost.
  if (code === DUPLICATE && mayRead) return 'read';
  // With no peer to miss, it is the group itself that EC2 cannot find.
  if (PEER_GONE.test(code) && rules.every(({ peer }) => 'cidr' in peer)) return 'fail';
  // An organization's policy may refuse the tags alone, and the access matters more than they do.
  if (rules[0]?.tags && TAGS_REFUSED.test(code)) return retry([rules.map(({ tags: _tags, ...rule }) => rule)]);
  if (rules.length === 1 || DENIED.test(code)) return giveUp(rules, 'add', code);
  const byKind = PEER_ORDER.map((kind) => rules.filter(({ peer }) => peer.kind === kind)).filter(
    ({ length }) => length > 0,
  );
  return retry(byKind.length > 1 ? byKind : halves(rules));
}

/** Gives up without a call if one rule of the same kind has found the quota full. A smaller prefix list may still fit. */
export function knownToBeFull(rules: Rule[], skipped: readonly Skipped[]): Retry | undefined {
  const isFull = skipped.some(
    ({ cause, rule: { direction, peer } }) =>
      cause === 'quota' &&
      peer.kind !== 'prefix-list' &&
      rules.every((rule) => rule.direction === direction && rule.peer.kind === peer.kind),
  );
  return isFull ? giveUp(rules, 'add', QUOTA) : undefined;
}

/** A rule that EC2 cannot find needs neither a revoke nor a description. */
export function afterRefusedChange(rules: Rule[], change: 'revoke' | 'redescribe', code: string): Retry {
  if (rules.length > 1 && !DENIED.test(code)) return retry(halves(rules));
  return giveUp(code.endsWith('.NotFound') ? [] : rules, change, code);
}

function retry(batches: Rule[][]): Retry {
  return { batches, skipped: [] };
}

function giveUp(rules: Rule[], change: Skipped['change'], code: string): Retry {
  const cause =
    code === QUOTA ? 'quota' : PEER_GONE.test(code) ? 'peer-gone' : DENIED.test(code) ? 'denied' : 'rejected';
  return { batches: [], skipped: rules.map((rule) => skip(rule, change, cause, code)) };
}

function halves(rules: Rule[]): Rule[][] {
  const middle = Math.ceil(rules.length / 2);
  return [rules.slice(0, middle), rules.slice(middle)];
}
