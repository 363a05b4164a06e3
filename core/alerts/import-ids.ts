import { groupBy } from '../group-by.js';
import { peerKey, type Rule } from '../rules/rule.js';

/** Means nothing to a shell, and fits in one Slack block. */
const PRINTABLE_ID = /^sg-[\w.:/-]{1,2400}$/;

/**
 * The ids under which Terraform imports these rules as `aws_security_group_rule`:
 * `sg-123_ingress_tcp_22_22_10.0.0.0/8_pl-456`. One resource can hold all the ranges and prefix lists of a port, but a
 * group needs its own. An id that is unfit for a command is undefined.
 */
export function importIds(groupId: string, rules: readonly Rule[]): (string | undefined)[] {
  const resources = groupBy(
    rules,
    (rule) => `${rule.direction} ${traffic(rule)} ${rule.peer.kind === 'group' && rule.peer.id}`,
  );
  return [...resources.values()]
    .map((own) => importId(groupId, own))
    .map((id) => (PRINTABLE_ID.test(id) ? id : undefined));
}

/** For the rules of one resource, which have the same direction and traffic. `ownGroup` is how it names its own group. */
export function importId(groupId: string, rules: readonly Rule[], ownGroup = 'self'): string {
  const start = rules.slice(0, 1).map((rule) => `${groupId}_${rule.direction}_${traffic(rule)}`);
  return [...start, ...rules.map(({ peer }) => (peerKey(peer) === groupId ? ownGroup : peerKey(peer)))].join('_');
}

/** Where a protocol has no ports, EC2 says -1 and Terraform code says 0. */
function traffic({ protocol, fromPort, toPort }: Rule): string {
  if (['tcp', 'udp', 'icmp', 'icmpv6'].includes(protocol)) return `${protocol}_${fromPort}_${toPort}`;
  return `${protocol === '-1' ? 'all' : protocol}_0_0`;
}
