import { firstFew } from '../../first-few.js';
import { hasPorts } from '../../rules/canonical.js';
import { containingRanges, prefixLength } from '../../rules/cidr.js';
import type { Peer, Rule } from '../../rules/rule.js';
import { ruleText } from '../../rules/rule-text.js';
import type { Finding } from '../finding.js';
import type { CheckOptions } from '../settings.js';

type Options = CheckOptions['open-to-world'];

/** The ranges in each prefix list, by its id. A list that nobody tried to read is absent. */
export type PrefixLists = Pick<ReadonlyMap<string, readonly string[] | 'unreadable'>, 'get'>;

/** The ranges that are wide enough to count but hold no host on the internet. */
const NOT_PUBLIC = ['0.0.0.0/8', '10.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3', 'fc00::/7', 'fe80::/10', 'ff00::/8'];
const notPublicAround = containingRanges(NOT_PUBLIC);
const PORTS_NAMED = 5;

export function openToWorld(rules: readonly Rule[], options: Options, lists?: PrefixLists): Finding[] {
  return rules.flatMap((rule): Finding[] => {
    // A list is only looked into where it reaches a sensitive port.
    if (rule.peer.kind === 'prefix-list' && sensitivePortsOf(rule, options).length === 0) return [];
    const audience = wideAudience(rule.peer, lists);
    const reached = audience ? sensitivePortsOf(rule, options) : [];
    if (reached.length === 0) return [];
    const ports = `${reached.length > 1 ? 'ports' : 'port'} ${firstFew(reached, PORTS_NAMED)}`;
    const message = `${ruleText(rule)} opens sensitive ${ports} to ${audience}.`;
    return [{ check: 'open-to-world', direction: 'ingress', rules: [rule], message }];
  });
}

export function namesUnreadList({ peer }: Rule, lists: PrefixLists): boolean {
  return peer.kind === 'prefix-list' && lists.get(peer.id) === 'unreadable';
}

/** The ids of the prefix lists that these rules let reach a sensitive port. No other list needs to be read. */
export function sensitiveLists(rules: readonly Rule[], options: Options): string[] {
  const ids = rules.flatMap((rule) =>
    rule.peer.kind === 'prefix-list' && sensitivePortsOf(rule, options).length > 0 ? rule.peer.id : [],
  );
  return [...new Set(ids)];
}

/** Whom the peer lets in, in words, if that is or may be the internet. */
function wideAudience(peer: Peer, lists: PrefixLists | undefined): string | undefined {
  if ('cidr' in peer) return isWideAndPublic(peer.cidr) ? 'the internet' : undefined;
  const ranges = peer.kind === 'prefix-list' ? lists?.get(peer.id) : undefined;
  if (ranges === 'unreadable') return 'a list that the guardrail cannot read, and that may hold the whole internet';
  const wide = ranges?.find(isWideAndPublic);
  return wide && `the internet: the list holds ${wide}`;
}

function isWideAndPublic(cidr: string): boolean {
  if (prefixLength(cidr) > (cidr.includes(':') ? 16 : 8)) return false;
  return notPublicAround(cidr).length === 0;
}

function sensitivePortsOf({ direction, protocol, fromPort, toPort }: Rule, { sensitivePorts }: Options): number[] {
  if (direction !== 'ingress') return [];
  return sensitivePorts.filter(
    (port) => protocol === '-1' || (hasPorts(protocol) && fromPort <= port && port <= toPort),
  );
}
