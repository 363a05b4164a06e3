import { InvalidRule } from '../../../core/rules/canonical.js';
import type { Direction, Peer } from '../../../core/rules/rule.js';
import type { Allowance } from '../allowance.js';
import type { Place, Sighting } from '../model.js';
import { type Attributes, invalid, isRecord, type Read, readRules, textOf, Unknown, type Written } from './values.js';

// The AWS provider's three ways to write a rule, which Terraform, OpenTofu and Pulumi share.

const PEER_ATTRIBUTES = Object.entries({
  cidr_blocks: 'ipv4',
  cidr_ipv4: 'ipv4',
  ipv6_cidr_blocks: 'ipv6',
  cidr_ipv6: 'ipv6',
  prefix_list_ids: 'prefix-list',
  prefix_list_id: 'prefix-list',
  security_groups: 'group',
  referenced_security_group_id: 'group',
} satisfies Record<string, Peer['kind']>);

interface Context {
  groupId: string;
  direction: Direction;
  place: Place;
  secret: boolean;
  allowance: Allowance;
}

/** The rules of a group's `ingress` or `egress`. */
export function inlineRules(blocks: unknown, context: Context): Read {
  const { direction, place, secret } = context;
  const entries = [blocks ?? []].flat();
  const others = entries.filter((entry) => !isRecord(entry));
  context.allowance.spend('rules', others.length);
  const { rules, doubts } = readRules(
    entries.filter(isRecord).flatMap((block) => written(block, context)),
    place,
    secret,
  );
  const unreadable = others
    .map((entry) => (entry instanceof Unknown ? entry.why : 'is not a list of rules'))
    .map((why) => ({ place, direction, reason: `The ${direction} ${why}.` }));
  return { rules, doubts: [...unreadable, ...doubts] };
}

/** Unlike an inline block, a rule resource with no peer fails. */
export function resourceRules(attributes: Attributes, context: Context): Read {
  const { direction, place, secret } = context;
  const rules = written(attributes, context);
  if (rules.length > 0) return readRules(rules, place, secret);
  return {
    rules: [],
    doubts: [{ ...invalid(new InvalidRule('it has no peer'), place), direction, peerKind: 'group' }],
  };
}

function written(block: Attributes, { groupId, direction, allowance }: Context): Written[] {
  const count = PEER_ATTRIBUTES.reduce((sum, [attribute]) => sum + [block[attribute] || []].flat().length, 0);
  allowance.spend('rules', Math.max(count, 1));
  const peers = PEER_ATTRIBUTES.flatMap(([attribute, peerKind]) =>
    [block[attribute] || []].flat().map((peer): Pick<Written, 'peerKind' | 'peer'> => ({ peerKind, peer })),
  );
  const { self, source_security_group_id: source } = block;
  if (self instanceof Unknown) peers.push({ peerKind: 'group', peer: self });
  else if (self === true || self === 'true') peers.push({ peerKind: 'group', peer: groupId });
  else if (source) peers.push({ peerKind: 'group', peer: source });
  return peers.map((peer) => ({
    direction,
    protocol: block.ip_protocol ?? block.protocol,
    fromPort: block.from_port,
    toPort: block.to_port,
    description: block.description,
    ...peer,
  }));
}

/** The group of a rule resource. Two resources with one symbol for it are in the same group, whichever that is. */
export function groupNamedBy({ security_group_id: target }: Attributes, place: Place): Sighting {
  const id = textOf(target);
  if (id) return { id, place, role: 'mentioned' };
  return {
    id: (target instanceof Unknown && target.symbol) || `the group of ${place.address}`,
    place,
    role: 'unidentified',
  };
}
