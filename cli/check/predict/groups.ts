import { groupBy } from '../../../core/group-by.js';
import { rulesOf } from '../../../core/model/known-rules.js';
import { distinct } from '../../../core/rules/diff.js';
import type { GroupInfo } from '../../../core/rules/group.js';
import { type Direction, type Peer, peerKey, type Rule, ruleKey, ruleKeys } from '../../../core/rules/rule.js';
import { isChanging } from '../calls.js';
import { anyOf, type Condition } from '../condition.js';
import type { Declared, Doubt, Owner, Place, Reading, Sighting } from '../model.js';
import { everyRule, isRealId, scoped } from '../model.js';
import { withDefaultGroupsJoined } from './default-groups.js';
import { joinPrefixLists, type KnownList } from './prefix-lists.js';
import { withPurges } from './purges.js';

/** All that the inputs together say about one group that stays. */
export interface Group {
  info: GroupInfo;
  label: string;
  place: Place;
  role: Exclude<Sighting['role'], 'gone'>;
  complete: boolean;
  /** Undefined when no input describes its VPC. */
  dualStack?: Condition;
  owners: Owner[];
  /** Rules that EC2 holds and that no resource of the inputs declares. */
  undeclared: Declared[];
  /** The undeclared rules, then those that are deployed, then those to come. */
  rules: Declared[];
  doubts: Doubt[];
  /** The keys of the rules that must not be printed. */
  secrets: Set<string>;
  /** What stands for a group that is replaced, by its old id. */
  successors: Map<string, string>;
  /** The rules of the group that is deleted before this one is created in its place. */
  displaced: Rule[];
  /** It is a VPC's default group that the deploy adopts, and no input shows the rules that this revokes. */
  isAdoptedUnseen: boolean;
  prefixLists: Map<string, KnownList>;
  /** Whether the peer is a parameter, an import or a data source whose id the input does not know. */
  isLookedUp(peer: Peer): boolean;
  /** Whether a rule whose group is not known could be an IPv6 rule of this one. */
  mayGainIpv6(direction: Direction): boolean;
}

export function joinGroups(readings: Reading[]): Group[] {
  const sightings = withDefaultGroupsJoined(readings.flatMap((reading) => reading.sightings));
  const listsOf = joinPrefixLists(readings);
  const ranges = groupBy(
    readings.flatMap(({ vpcs }) => vpcs),
    ({ id, file }) => scoped(id, file),
  );
  const vpcs = new Map([...ranges].map(([key, all]) => [key, anyOf(all.map(({ dualStack }) => dualStack))]));
  const successors = new Map(sightings.flatMap(({ id, successor }) => (successor ? [[id, successor]] : [])));
  const strays = new Set(
    sightings
      .flatMap(({ role, owners = [] }) => (role === 'unidentified' ? owners : []))
      .filter(({ after, doubts }) => after.some(({ rule }) => rule.peer.kind === 'ipv6') || doubts.some(mayBeIpv6))
      .map(({ place, direction }) => `${direction} ${place.file}`),
  );

  const ownNames = new Set([
    ...sightings.flatMap(({ id, role }) => (role === 'defined' || role === 'gone' ? id : [])),
    ...readings.flatMap(({ prefixLists }) => prefixLists.flatMap(({ id, isLookup }) => (isLookup ? [] : id))),
  ]);
  const byGroup = groupBy(sightings, ({ id, place }) => scoped(id, place.file));
  const predecessors = new Map(
    sightings.flatMap(({ id, place, successor, isDeletedFirst }) =>
      successor && isDeletedFirst ? [[scoped(successor, place.file), byGroup.get(scoped(id, place.file))]] : [],
    ),
  );

  return [...byGroup].flatMap(([key, all]): Group[] => {
    const defined = all.filter(({ role }) => role === 'defined');
    // A resource's address is of more use than a listing's id, and a listing of groups has the name.
    const main = defined.find(({ owners }) => owners) ?? defined.find(({ info }) => info) ?? defined[0] ?? all[0];
    if (!main || main.role === 'gone' || all.some(({ role }) => role === 'gone')) return [];
    const { id, place, role } = main;
    const info = { id, name: '', tags: {}, ...(main.info ?? all.find((each) => each.info)?.info) };
    const { owners, doubts: purgeDoubts } = withPurges(countedOnce(all.flatMap((each) => each.owners ?? [])), all);
    const undeclared = undeclaredRules(all, owners);
    const inOrder = owners.toSorted((a, b) => Number(isChanging(a)) - Number(isChanging(b)));
    const rules = [...undeclared, ...inOrder.flatMap(({ after }) => after)];
    const predecessor = predecessors.get(key) ?? [];
    const secret = [...all, ...predecessor].filter((each) => each.secret);
    const prefixLists = listsOf(rules);
    const hidden = [
      ...secret.flatMap(everyRule),
      ...rulesOf(rules).filter(({ peer }) => prefixLists.get(peerKey(peer))?.secret),
    ];
    return [
      {
        info,
        label: role === 'defined' ? place.address : secret.length > 0 ? `the group of ${place.address}` : id,
        place,
        role,
        complete: all.some(({ complete }) => complete),
        dualStack: info.vpcId ? vpcs.get(scoped(info.vpcId, place.file)) : undefined,
        owners,
        undeclared,
        rules,
        doubts: [...[...all, ...owners].flatMap(({ doubts = [] }) => doubts), ...purgeDoubts],
        secrets: ruleKeys([...hidden, ...hidden.map((rule) => carriedOver(rule, successors))]),
        successors,
        displaced: distinct(predecessor.flatMap(everyRule)),
        isAdoptedUnseen: all.some(({ adoptsDefault }) => adoptsDefault) && !defined.some((each) => !each.owners),
        prefixLists,
        isLookedUp: (peer) => 'id' in peer && !isRealId(peer.id) && !ownNames.has(peer.id),
        mayGainIpv6: (direction) => !isRealId(id) && strays.has(`${direction} ${place.file}`),
      },
    ];
  });
}

/** How a finding names the group. An id that came from a sensitive value is left out. */
export function identityOf({ info: { id }, label, role }: Group): { group: string; groupId?: string } {
  return { group: label, groupId: isRealId(id) && (role === 'defined' || label === id) ? id : undefined };
}

/** A rule for a group that is replaced is the same rule as the one for its successor. */
export function carriedOver(rule: Rule, successors: Group['successors']): Rule {
  const id = rule.peer.kind === 'group' && successors.get(rule.peer.id);
  return id ? { ...rule, peer: { kind: 'group', id } } : rule;
}

export function mayBeIpv6({ peerKind }: Doubt): boolean {
  return peerKind === undefined || peerKind === 'ipv6';
}

/** A state and a plan of the same deployment both have its resources. The one that changes them has the last word. */
function countedOnce(owners: Owner[]): Owner[] {
  const identity = ({ place, direction, before, after }: Owner): string =>
    [place.address, direction, ...[...ruleKeys(before.length > 0 ? before : rulesOf(after))].sort()].join();
  if (owners.every(({ place }) => place.file === owners[0]?.place.file)) return owners;
  return [...groupBy(owners, identity).values()].flatMap((same) => {
    const latest = same.find(isChanging) ?? same[0];
    return same.filter((owner) => isChanging(owner) || owner.place.file === latest?.place.file);
  });
}

function undeclaredRules(sightings: Sighting[], owners: Owner[]): Declared[] {
  const owned = ruleKeys(owners.flatMap(({ before }) => before));
  const copies = groupBy(
    sightings.flatMap(({ existing = [] }) => existing),
    ({ rule }) => ruleKey(rule),
  );
  return [...copies].flatMap(([key, same]) =>
    owned.has(key) ? [] : (same.find(({ rule }) => rule.id) ?? same.slice(0, 1)),
  );
}
