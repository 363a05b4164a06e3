import { groupBy } from '../group-by.js';
import { type Group, type GroupInfo, groupInfo } from '../rules/group.js';
import type { WatchedCall } from '../trail/call.js';
import type { Past } from './past.js';

/** What the inputs hold about one group. */
export interface History {
  /** As it is today, or as it was created. Nothing says what its tags were in between. */
  info: GroupInfo;
  listed?: Group;
  /** Oldest first. */
  calls: WatchedCall[];
}

/** `strays` changed some group, and nothing says which. */
export function historiesOf(past: Past): { histories: History[]; strays: WatchedCall[] } {
  const own = past.groups.filter(({ ownerId = past.account }) => ownerId === past.account);
  const listed = new Map(own.map((group) => [group.id, group]));
  const idOf = groupFinder(own, past);
  const calls = past.calls.filter(({ call }) => call.result !== 'dry-run').sort((a, b) => a.call.at - b.call.at);
  const byGroup = groupBy(calls, idOf);
  const isDone = ({ call }: WatchedCall): boolean => call.result === 'ok';
  // A failed call may name a group that never was.
  const others = [...byGroup].flatMap(([id, some]) => (id && !listed.has(id) && some.some(isDone) ? id : []));
  const histories = [...listed.keys(), ...others].map((id): History => {
    const [group, some = []] = [listed.get(id), byGroup.get(id)];
    const created = some.find(({ newGroup }) => newGroup)?.newGroup;
    const info = group ? groupInfo(group) : { id, name: '', tags: {}, ...created };
    return { info, listed: group, calls: some };
  });
  return { histories, strays: byGroup.get(undefined)?.filter(isDone) ?? [] };
}

/** Only a call in the default VPC can name its group, and a group that was created later is another one. */
function groupFinder(groups: readonly Group[], { vpcs, calls }: Past): (call: WatchedCall) => string | undefined {
  const byName = groupBy(
    groups.filter(({ vpcId = '' }) => vpcs.get(vpcId)?.isDefault ?? true),
    ({ name }) => name,
  );
  const createdAt = new Map(
    calls.flatMap(({ group, call }) => (call.kind === 'create' && 'id' in group ? [[group.id, call.at] as const] : [])),
  );
  return ({ group, call }) => {
    if (!('name' in group)) return 'id' in group ? group.id : undefined;
    const [only, second] = byName.get(group.name) ?? [];
    const wasDeleted = call.kind === 'delete' && call.result === 'ok';
    return only && !second && !wasDeleted && (createdAt.get(only.id) ?? 0) <= call.at ? only.id : undefined;
  };
}
