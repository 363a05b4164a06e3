import type { Alert } from '../../core/alerts/alert.js';
import { ACCOUNT, REGION } from '../../sandbox/identity.js';
import { alert, heldWipe, incident, manyRules } from '../sample-alerts.js';
import { START } from '../simulation/world/scheduler.js';

// What the topic carries. Times are in seconds from the start of a switchboard.

const at = (second: number) => ({
  account: ACCOUNT,
  region: REGION,
  time: new Date(START + second * 1000).toISOString(),
});

export const groupOf = (n: number) => ({
  groupId: `sg-${n.toString(16).padStart(17, '0')}`,
  groupName: `service-${n}`,
});

export function opened(n: number, second = 0, more: Partial<Alert> = {}): Alert {
  return heldWipe(manyRules(1), {
    ...groupOf(n),
    incidentId: incident(n),
    severity: 'critical',
    ...at(second),
    ...more,
  });
}

export function closed(n: number, second = 1, more: Partial<Alert> = {}): Alert {
  return opened(n, second, {
    outcome: 'resolved',
    state: 'closed',
    ending: 'fixed',
    severity: 'info',
    missing: [],
    ...more,
  });
}

/** The storm's digest number `n`, into which these alerts were folded. */
export function folded(n: number, second: number, alerts: Alert[]): Alert {
  const groups = alerts.map(
    ({ groupId, groupName, groupTags, incidentId, state, severity, outcome, ending, time, findings }) => ({
      ...{ groupId, groupName, groupTags, incidentId, state, severity, outcome, ending, time, findings, holds: [] },
    }),
  );
  const isOpen = [...new Map(alerts.map((each) => [each.incidentId, each.state])).values()].includes('open');
  return alert({
    ...{ outcome: 'digest', incidentId: incident(0xd000 + n), groupId: null, groupName: undefined, ...at(second) },
    ...{ state: isOpen ? 'open' : 'closed', severity: isOpen ? 'critical' : 'info' },
    digest: { kind: 'storm', total: groups.length, groups },
  });
}

export function alarm(more: object = {}): string {
  return JSON.stringify({
    AlarmName: 'SgGuardrail-DeadLettersAlarm',
    AlarmArn: `arn:aws:cloudwatch:eu-west-1:111122223333:alarm:${more.AlarmName ?? 'SgGuardrail-DeadLettersAlarm'}`,
    AlarmDescription: 'Events could not be handled.',
    AWSAccountId: '111122223333',
    Region: 'EU (Ireland)',
    OldStateValue: 'OK',
    NewStateValue: 'ALARM',
    NewStateReason: 'Threshold Crossed: 1 datapoint [2.0] was greater than the threshold (0.0).',
    StateChangeTime: '2026-12-25T14:30:00.000+0000',
    ...more,
  });
}

export const cleared = (more: object = {}) =>
  alarm({ OldStateValue: 'ALARM', NewStateValue: 'OK', StateChangeTime: '2026-12-25T14:40:00.000+0000', ...more });
