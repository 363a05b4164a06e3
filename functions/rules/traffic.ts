import { groupBy } from './buckets.js';
import { hasPorts, isIcmp } from './canonical.js';
import { containingRanges } from './cidr.js';
import { type Peer, peerKey, type Rule } from './rule.js';

export type Traffic = Pick<Rule, 'protocol' | 'fromPort' | 'toPort'>;

/** A rule's traffic within its protocol as one interval. ICMP's type and code are its high and low byte. */
export function span({ protocol, fromPort, toPort }: Traffic): [first: number, last: number] {
  if (hasPorts(protocol)) return [fromPort, toPort];
  if (!isIcmp(protocol) || fromPort === -1) return [0, 65535];
  return toPort === -1 ? [fromPort * 256, fromPort * 256 + 255] : [fromPort * 256 + toPort, fromPort * 256 + toPort];
}

export function trafficOverlaps(a: Traffic, b: Traffic): boolean {
  if (a.protocol === '-1' || b.protocol === '-1') return true;
  const [aFirst, aLast] = span(a);
  const [bFirst, bLast] = span(b);
  return a.protocol === b.protocol && aFirst <= bLast && bFirst <= aLast;
}

/**
 * Gives a test of whether `rules` together allow all that another rule allows. Port ranges may add up. The peer must
 * be the same one, or lie within one range: a group or prefix list lies within nothing but `0.0.0.0/0`.
 */
export function coveredBy(rules: readonly Rule[]): (rule: Rule) => boolean {
  const byPeer = groupBy(rules, (rule) => `${rule.direction} ${peerKey(rule.peer)}`);
  const containing = containingRanges(rules.flatMap(({ peer }) => ('cidr' in peer ? [peer.cidr] : [])));
  const widerPeers = (peer: Peer): string[] => ('cidr' in peer ? containing(peer.cidr) : [peer.id, '0.0.0.0/0']);
  return (rule) =>
    trafficCovered(
      rule,
      widerPeers(rule.peer).flatMap((peer) => byPeer.get(`${rule.direction} ${peer}`) ?? []),
    );
}

function trafficCovered(wanted: Traffic, allowed: readonly Traffic[]): boolean {
  const overlapping = allowed.filter((other) => trafficOverlaps(wanted, other));
  if (overlapping.some((other) => other.protocol === '-1')) return true;
  if (wanted.protocol === '-1') return false;
  let [next, last] = span(wanted);
  for (const [from, to] of overlapping.map(span).sort((a, b) => a[0] - b[0])) {
    if (from <= next) next = Math.max(next, to + 1);
  }
  return next > last;
}
