import { hasPorts } from '../../rules/canonical.js';
import { prefixLength, rangeContains } from '../../rules/cidr.js';
import type { Peer, Rule } from '../../rules/rule.js';
import { ruleText } from '../../rules/rule-text.js';
import type { Finding } from '../finding.js';
import type { CheckOptions } from '../settings.js';

/** The ranges that are wide enough to count but hold no host on the internet. */
const NOT_PUBLIC = ['0.0.0.0/8', '10.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3', 'fc00::/7', 'fe80::/10', 'ff00::/8'];
const PORTS_NAMED = 5;

export function openToWorld(rules: readonly Rule[], { sensitivePorts }: CheckOptions['open-to-world']): Finding[] {
  return rules.flatMap((rule): Finding[] => {
    if (rule.direction !== 'ingress' || !isWideAndPublic(rule.peer)) return [];
    const reached = sensitivePorts.filter((port) => reaches(rule, port));
    if (reached.length === 0) return [];
    const more = reached.length > PORTS_NAMED ? ` and ${reached.length - PORTS_NAMED} more` : '';
    const ports = `${reached.length > 1 ? 'ports' : 'port'} ${reached.slice(0, PORTS_NAMED).join(', ')}${more}`;
    const message = `${ruleText(rule)} opens sensitive ${ports} to the internet.`;
    return [{ check: 'open-to-world', direction: 'ingress', rules: [rule], message }];
  });
}

function isWideAndPublic(peer: Peer): boolean {
  if (!('cidr' in peer) || prefixLength(peer.cidr) > (peer.kind === 'ipv4' ? 8 : 16)) return false;
  return !NOT_PUBLIC.some((range) => rangeContains(range, peer.cidr));
}

function reaches({ protocol, fromPort, toPort }: Rule, port: number): boolean {
  return protocol === '-1' || (hasPorts(protocol) && fromPort <= port && port <= toPort);
}
