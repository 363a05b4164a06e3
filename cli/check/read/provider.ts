import { isDeepStrictEqual } from 'node:util';
import { DIRECTIONS, type Direction } from '../../../core/rules/rule.js';
import { Allowance } from '../allowance.js';
import { ALWAYS, NEVER } from '../condition.js';
import type { Owner, Place, Reading, Sighting, Unresolved, Vpc } from '../model.js';
import { isRealId } from '../model.js';
import { prefixListOf } from './prefix-lists.js';
import { exclusiveSightings } from './provider-exclusive.js';
import type { ReadOptions, Resource } from './provider-resource.js';
import { groupNamedBy, inlineRules, resourceRules } from './provider-rules.js';
import { type Attributes, isRecord, knownTags, type Read, textOf, Unknown } from './values.js';

export function readResources(
  resources: Resource[],
  allowance: Allowance,
  { withBefore }: ReadOptions = {},
): Omit<Reading, 'unresolved'> {
  const defined = new Set(resources.filter(({ kind }) => kind === 'group').map(({ after }) => after?.id));
  return {
    before: withBefore
      ? { ...readResources(resources.flatMap(asDeployed), new Allowance()), unresolved: [] }
      : undefined,
    vpcs: resources.flatMap(vpcOf),
    prefixLists: resources.flatMap(prefixListOf),
    sightings: resources.flatMap((resource): Sighting[] => {
      const { kind, place, after } = resource;
      if (kind === 'group') return groupSightings(resource, allowance);
      if (kind.endsWith('rule')) return ruleSightings(resource, defined, allowance);
      if (kind === 'exclusive') return exclusiveSightings(resource);
      const id = kind === 'group-lookup' && textOf(after?.id);
      return id && after ? [{ id, place, role: 'mentioned', info: infoOf(after) }] : [];
    }),
  };
}

/** Whether a list that the deploy changes was inline before, a plan does not say. */
function asDeployed(resource: Resource): Resource[] {
  const { before, after, inline, kind, change } = resource;
  const deployed = change === 'none' ? after : before;
  if (!deployed || kind === 'exclusive') return [];
  const unchanged = inline.filter(
    (direction) => change === 'none' || isDeepStrictEqual(before?.[direction], after?.[direction]),
  );
  return [{ ...resource, change: 'none', before: before ?? deployed, after: deployed, inline: unchanged }];
}

export function notRead(place: Place): Unresolved {
  return { ...place, reason: 'This type of resource changes rules too, and check does not read it.' };
}

function vpcOf({ kind, after, place: { file } }: Resource): Vpc[] {
  const id = textOf(kind === 'vpc-ipv6' ? after?.vpc_id : kind === 'vpc' && after?.id);
  if (!id || !after) return [];
  const asked = after.assign_generated_ipv6_cidr_block === true || after.ipv6_ipam_pool_id;
  return [{ id, file, dualStack: kind === 'vpc-ipv6' || asked || textOf(after.ipv6_cidr_block) ? ALWAYS : NEVER }];
}

function infoOf({ name, name_prefix, vpc_id, tags, tags_all }: Attributes): Sighting['info'] {
  return {
    name: textOf(name) ?? textOf(name_prefix) ?? '',
    vpcId: textOf(vpc_id),
    tags: knownTags([tags_all, tags].filter(isRecord).flatMap(Object.entries)),
  };
}

function groupSightings(
  { tool, place, change, before, after, inline, secret, partial, forgets, isDefaultGroup }: Resource,
  allowance: Allowance,
): Sighting[] {
  allowance.spend('groups');
  const [oldId, id] = [textOf(before?.id), textOf(after?.id) ?? place.address];
  const stays = after !== undefined && oldId === id;
  const read = (attributes: Attributes | undefined, direction: Direction, groupId = id): Read =>
    inlineRules(attributes?.[direction], { groupId, direction, place, secret, allowance });
  const gone: Sighting[] =
    oldId && !stays && !forgets ? [{ id: oldId, place, role: 'gone', successor: after && id, secret }] : [];
  // A default group is never deleted.
  if (gone[0] && change === 'delete-then-create' && !isDefaultGroup) {
    const existing = DIRECTIONS.flatMap((direction) => read(before, direction, oldId).rules);
    gone[0] = { ...gone[0], isDeletedFirst: true, existing };
  }
  if (!after) return gone;
  const held = DIRECTIONS.map((direction) => ({ direction, ...read(stays ? before : undefined, direction) }));
  const owners = held
    .filter(({ direction }) => inline.includes(direction))
    .map(({ direction, rules: existing }): Owner => {
      const { rules, doubts } = read(after, direction);
      // An update makes the direction equal to the list, whoever added the rules that are there.
      const owned = change === 'none' ? rules : existing;
      const was = owned.map(({ rule }) => rule);
      return {
        place,
        tool,
        direction,
        form: 'inline',
        change: stays ? change : 'create',
        before: was,
        after: rules,
        doubts,
      };
    });
  const existing = held.flatMap(({ rules }) => rules);
  const doubts = held.flatMap((each) => (inline.includes(each.direction) ? [] : each.doubts));
  const complete = !(partial && stays);
  const info = infoOf(isDefaultGroup ? { ...after, name: 'default' } : after);
  const adoptsDefault = isDefaultGroup && !stays && (info?.vpcId === undefined || isRealId(info.vpcId));
  return [...gone, { id, place, role: 'defined', info, complete, existing, owners, doubts, secret, adoptsDefault }];
}

function ruleSightings(resource: Resource, defined: Set<unknown>, allowance: Allowance): Sighting[] {
  const { place, before, after } = resource;
  const old = before && ruleSighting(resource, before, allowance);
  const next = after && ruleSighting(resource, after, allowance);
  const [was, will] = [old?.owners?.[0], next?.owners?.[0]];
  if (resource.forgets) {
    const left: Sighting[] = old ? [{ ...old, owners: undefined, existing: was?.after, doubts: was?.doubts }] : [];
    return next && resource.change !== 'none' ? [...left, next] : left;
  }
  if (was) Object.assign(was, { change: 'delete', before: was.after.map(({ rule }) => rule), after: [], doubts: [] });
  if (next && was && will && old?.id === next.id && was.direction === will.direction) {
    Object.assign(will, { before: was.before, ruleId: was.ruleId });
    return [next];
  }
  if (will && resource.change !== 'none') will.change = 'create';
  if (was && next && !next.id.startsWith('sg-') && !defined.has(next.id)) {
    const reason = 'It is replaced, and whether it stays in the same group is not known until apply.';
    was.doubts.push({ place, direction: was.direction, reason });
  }
  return [old, next].filter((sighting) => sighting !== undefined);
}

function ruleSighting(
  { kind, tool, place, change, secret }: Resource,
  attributes: Attributes,
  allowance: Allowance,
): Sighting {
  const { type, security_group_rule_id: ruleId } = attributes;
  const sighting = { ...groupNamedBy(attributes, place), secret };
  const { id } = sighting;
  const direction = DIRECTIONS.find((each) => (kind === 'rule' ? type === each : kind === `${each}-rule`));
  if (!direction) {
    allowance.spend('rules');
    const reason = `The type ${type instanceof Unknown ? type.why : 'is neither ingress nor egress'}.`;
    return { ...sighting, doubts: [{ place, reason }] };
  }
  const { rules: after, doubts } = resourceRules(attributes, { groupId: id, direction, place, secret, allowance });
  const form = kind === 'rule' ? 'list' : 'single';
  return {
    ...sighting,
    owners: [{ place, tool, direction, form, change, before: [], after, doubts, ruleId: textOf(ruleId) }],
  };
}
