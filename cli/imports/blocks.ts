import { plainText } from '../../core/alerts/plain-text.js';
import { hasPorts, isIcmp } from '../../core/rules/canonical.js';
import { peerKey, type Rule } from '../../core/rules/rule.js';
import { type Move, needsStateRm } from './hand-over.js';
import type { PlanInput } from './plan-input.js';

const PEER_ATTRIBUTES = {
  ipv4: 'cidr_ipv4',
  ipv6: 'cidr_ipv6',
  'prefix-list': 'prefix_list_id',
  group: 'referenced_security_group_id',
};

/** The code for the plan's root module. */
export function blocksFor(moves: Move[], { sightings, targets }: PlanInput): string[] {
  const ownGroups = sightings.filter(({ role, place }) => role === 'defined' && !place.address.startsWith('module.'));
  const addresses = new Map(ownGroups.map(({ id, place }) => [id, place.address]));
  const groupValue = (id: string): string => (addresses.has(id) ? `${addresses.get(id)}.id` : quoted(id));
  const taken = new Set(targets.keys());

  return moves.flatMap((move): string[] => {
    const { address, groupId } = move;
    const { provider, region } = targets.get(address) ?? {};
    const importing = (to: string, id: string): string[] =>
      block('import', { to, id: quoted(region ? `${id}@${region}` : id) });
    if (move.kind === 'import') return importing(address, move.id);
    if (move.kind === 'forget' && !needsStateRm(move))
      return block('removed', { from: address }, ['', 'lifecycle {', '  destroy = false', '}']);
    if (move.kind !== 'split') return [];
    return move.rules.flatMap((rule) => {
      const { direction, protocol, fromPort, toPort, peer, description, id } = rule;
      const type = `aws_vpc_security_group_${direction}_rule`;
      const name = freeName(type, address, rule, taken);
      const hasNumbers = hasPorts(protocol) || isIcmp(protocol);
      const isOthers = peer.kind === 'group' && peer.account;
      const attributes = {
        provider,
        region: region && quoted(region),
        security_group_id: groupValue(groupId),
        ip_protocol: quoted(protocol),
        from_port: hasNumbers ? String(fromPort) : undefined,
        to_port: hasNumbers ? String(toPort) : undefined,
        [PEER_ATTRIBUTES[peer.kind]]: isOthers ? quoted(`${peer.account}/${peer.id}`) : groupValue(peerKey(peer)),
        description: description && quoted(description),
      };
      return [...block(`resource "${type}" "${name}"`, attributes), ...(id ? importing(`${type}.${name}`, id) : [])];
    });
  });
}

/** `aws_security_group_rule.db` and 10.0.1.0/24 give `db_10_0_1_0_24`. */
function freeName(type: string, address: string, { peer }: Rule, taken: Set<string>): string {
  const words =
    `${address.replace(/\b(module|aws_security_group_rule)\./g, '')} ${peerKey(peer)}`.match(/[A-Za-z\d]+/g) ?? [];
  const wanted = words.join('_').replace(/^\d/, '_$&');
  let name = wanted;
  for (let copy = 2; taken.has(`${type}.${name}`); copy++) name = `${wanted}_${copy}`;
  taken.add(`${type}.${name}`);
  return name;
}

/** Laid out as `terraform fmt` would. */
function block(head: string, attributes: Record<string, string | undefined>, more: string[] = []): string[] {
  const given = Object.entries(attributes).filter(([, value]) => value);
  const width = Math.max(...given.map(([name]) => name.length));
  const lines = [...given.map(([name, value]) => `${name.padEnd(width)} = ${value}`), ...more];
  return [`${head} {`, ...lines.map((line) => line && `  ${plainText(line)}`), '}', ''];
}

/** Within quotes, HCL would still work out what follows a `${` or a `%{`. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, (start, sign) => sign + start);
}
