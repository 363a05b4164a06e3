import { isFirstAllClear, readNews } from '../../core/channels/news.js';
import { type Condition, type MemberReport, MOST_LISTED } from '../../core/hub/messages.js';
import type { Notification } from '../../core/model/channel-state.js';
import { SEVERITIES } from '../../core/policy/severity.js';
import { isoTime } from '../../core/time.js';
import type { StackInfo } from '../aws/deployment.js';
import type { Status } from '../control/answers.js';

// What a member tells the hub.

/** Undefined for what is neither an alert nor a change of one of the stack's own alarms. */
export function reportOf(
  notification: Notification,
  { stackName, region }: Pick<StackInfo, 'stackName' | 'region'>,
): MemberReport | undefined {
  const news = readNews(notification, stackName);
  const { alert, alarm, word } = news;
  // The hub works out the steps itself. Leaving them out makes room for the event's envelope.
  if (alert) return { 'detail-type': 'Alert', detail: { ...alert, nextSteps: undefined } };
  if (!alarm || !word) return undefined;
  const name = alarm.AlarmName.slice(`${stackName}-`.length);
  return {
    'detail-type': 'Alarm',
    detail: {
      region,
      time: isoTime(word.time),
      name,
      isRaised: word.state === 'open',
      isFirstAllClear: isFirstAllClear(news),
    },
  };
}

export function conditionOf(status: Status): Condition {
  const open = status.open
    .map(({ incidentId = '', groupId, groupName, severity = 'warning', findings }) => {
      const checks = [...new Set(findings.map(({ check }) => check))];
      return { incidentId, groupId, groupName, severity, checks };
    })
    .sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
  return {
    mode: status.mode,
    settingsVersion: status.settingsVersion,
    open: open.slice(0, MOST_LISTED),
    openNotShown: Math.max(open.length - MOST_LISTED, 0) + status.openNotShown,
    logging: status.trail.logging,
    isHeard: status.subscriptions?.confirmed !== 0,
    unreadable: status.unreadable.length,
    pauses: status.pauses.length,
    quarantines: status.quarantined.length,
  };
}
