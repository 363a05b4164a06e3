import { counted } from '../../../core/counted.js';
import type { Past } from '../../../core/replay/past.js';
import type { WatchedCall } from '../../../core/trail/call.js';

/** Nothing in such a file says which names or times were asked for. */
export function filterWarnings({ calls, passedOver }: Past): string[] {
  if (passedOver.otherCalls > 0) return [];
  const lacking = (['authorize', 'revoke'] as const).find((kind) => !calls.some(({ call }) => call.kind === kind));
  const sign = lacking ? ` They have no ${lacking === 'revoke' ? 'Revoke' : 'Authorize'} at all.` : '';
  return [
    'The logs hold only calls that change security groups, so they seem to be filtered, and count as covering just the ' +
      `time from their first record to their last.${sign} If the filter left out any such call, the past is wrong. ` +
      'Filter only by ReadOnly = false, or use --live.',
  ];
}

/** A listing without ARNs does not say which region it is of. */
export function strangerWarnings({ calls, groups }: Past): string[] {
  const idsOf = (some: WatchedCall[]): string[] =>
    some.flatMap(({ group, call }) => (call.result === 'ok' && 'id' in group ? group.id : []));
  const deleted = new Set(idsOf(calls.filter(({ call }) => call.kind === 'delete')));
  const changed = new Set(idsOf(calls).filter((id) => !deleted.has(id)));
  if (changed.size === 0 || groups.some(({ id }) => changed.has(id))) return [];
  return [
    `The logs change ${counted(changed.size, 'group')} without a Delete, and the listing has none of those. ` +
      'Check that it is of the same region, and was made without --filters or --group-ids.',
  ];
}
