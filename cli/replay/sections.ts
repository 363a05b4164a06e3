import { clockTime, toolName } from '../../core/alerts/story.js';
import { counted } from '../../core/counted.js';
import { firstFew } from '../../core/first-few.js';
import type { Coverage, Protection } from '../../core/replay/coverage.js';
import type { Replay } from '../../core/replay/replay.js';
import type { ExtraSection } from '../report/html/sections.js';
import { groupText } from '../text/rules.js';

// What the text and the page both say after the incidents.

const GROUPS_NAMED = 3;
const NO_HOLD = 'no hold';

export function sourcesSentence({ calls, passedOver }: Replay, policy: string | undefined): string {
  const { otherCalls, otherAccounts, otherRegions, repeats, unreadable } = passedOver;
  const kinds = [
    [otherCalls, 'of other calls'],
    [otherAccounts, 'of other accounts'],
    [otherRegions, 'of other regions'],
    [repeats, 'repeated'],
    [unreadable, 'unreadable'],
  ] as const;
  const others = kinds.flatMap(([count, what]) => (count > 0 ? `${count.toLocaleString('en-US')} ${what}` : []));
  const judged = `${counted(calls, 'call')} to security groups, judged under ${policy ?? 'the default settings'} in mode: restore.`;
  return others.length > 0 ? `${judged} Records passed over: ${others.join(', ')}.` : judged;
}

export function sectionsOf(replay: Replay): ExtraSection[] {
  const { unknown, emptiedBy, coverage } = replay;
  const optional: ExtraSection[] = [
    {
      title: 'Unknown',
      text: ['The inputs do not determine these times. Incidents in them may be missing.'],
      columns: ['Group', 'When', 'Why'],
      rows: unknown.map(({ groupId, groupName, from, until, why }) => [
        groupId ? groupText({ groupId, groupName }) : 'Any group',
        from === until ? clockTime(from) : `${clockTime(from)} to ${clockTime(until)}`,
        why,
      ]),
    },
    {
      title: 'Who emptied groups',
      text: [
        "Name your incident responders in trustedCallers. Their lock-downs then stand, and anyone else's wipe is restored.",
      ],
      columns: ['Caller', 'How often', 'Note'],
      rows: emptiedBy.map(({ arn, tool, times, groupIds, last, isTrusted }) => [
        arn,
        `${counted(times, 'time')} in ${counted(groupIds.length, 'group')}, last on ${last.slice(0, 10)}`,
        isTrusted
          ? 'Trusted already.'
          : tool
            ? `With ${toolName(tool)}, so no responder.`
            : 'A candidate, if this is a responder.',
      ]),
    },
  ];
  const unmatched: ExtraSection = {
    title: 'Settings that match nothing',
    columns: ['Setting', 'Value', 'Why'],
    rows: coverage.unmatched.map(({ setting, value, why }) => [setting, value, why]),
  };
  const hasRows = ({ rows = [] }: ExtraSection): boolean => rows.length > 0;
  return [
    ...optional.filter(hasRows),
    protectionSection('a failed deploy', coverage.failedDeploy, coverage),
    protectionSection('a wipe by hand', coverage.wipe, coverage),
    ...(coverage.noIngress.length > 0 ? [noIngressSection(coverage)] : []),
    ...[unmatched].filter(hasRows),
  ];
}

function protectionSection(after: string, { all, some, reasons }: Protection, coverage: Coverage): ExtraSection {
  const partly = some > 0 ? `, and ${some} partly` : '';
  const apart = coverage.noIngress.length;
  const total = `${counted(coverage.groups - apart, 'group')}${apart > 0 ? ' with ingress' : ''}`;
  return {
    title: `Today's coverage after ${after}`,
    text: [`${all} of ${total} would be restored${partly}.`],
    columns: ['Hold', 'Groups', 'Why'],
    rows: reasons.map(({ hold, why, groups }) => [
      hold ?? NO_HOLD,
      groupsText(groups),
      hold ? `The alert would say: ${why}` : why,
    ]),
  };
}

function noIngressSection({ noIngress }: Coverage): ExtraSection {
  return {
    title: 'Groups with no ingress today',
    text: [`${groupsText(noIngress)}. No traffic is let in, so there is no ingress to restore.`],
  };
}

function groupsText(groups: Coverage['noIngress']): string {
  const names = groups.map(({ id, name }) => name || id);
  return `${counted(groups.length, 'group')} (${firstFew(names, GROUPS_NAMED)})`;
}
