import type { Alert } from '../alerts/alert.js';
import type { GroupInfo } from '../rules/group.js';
import { isoTime } from '../time.js';
import { blankAlert } from './blank-alert.js';
import type { Context } from './context.js';

/** An incident that opens and closes. It is critical, so that it passes every filter and pages. */
export function testAlerts(context: Context, seed: string, group: GroupInfo | undefined): [Alert, Alert] {
  const open: Alert = {
    ...blankAlert(context, 'alerted', seed),
    ...(group && { groupId: group.id, groupName: group.name, vpcId: group.vpcId, groupTags: group.tags }),
    state: 'open',
    severity: 'critical',
    test: true,
    notes: ['Someone ran test-alert. A second message closes this incident.'],
  };
  const notes = ['The test is over.'];
  const time = isoTime(context.now + 1);
  return [open, { ...open, time, outcome: 'resolved', state: 'closed', ending: 'fixed', severity: 'info', notes }];
}
