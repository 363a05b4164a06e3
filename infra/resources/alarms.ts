import { Duration, Stack } from 'aws-cdk-lib';
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  type IAlarm,
  Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import type { Rule } from 'aws-cdk-lib/aws-events';
import type { Queue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { CHANNELS, type ChannelId, partName } from '../../core/policy/routes.js';
import type { AlarmTexts } from './alarm-texts.js';
import type { StackParts } from './parts.js';

/** A reminder may be delayed for 900 seconds on purpose, and that time counts towards its age. */
const OLDEST_NORMAL_SECONDS = 900 + 120;

interface AlarmOptions {
  texts: AlarmTexts;
  sweepRules: readonly Rule[];
  channelDeadLetters?: ReadonlyMap<ChannelId, Queue>;
  /** The hub notices a member's missing sweeps, and may have a pager that waits for each alarm's end. */
  isMember?: boolean;
}

export function addAlarms(
  scope: Construct,
  { settings, topic, queue, deadLetters }: StackParts,
  { texts, sweepRules, channelDeadLetters = new Map(), isMember }: AlarmOptions,
): IAlarm[] {
  const stack = Stack.of(scope);
  const alarms: IAlarm[] = [];
  const add = (id: string, props: Pick<AlarmProps, 'metric' | 'threshold'> & Partial<AlarmProps>): Alarm => {
    // The name is the subject of the e-mail.
    const alarmName = `${stack.stackName}-${id}`;
    const alarm = new Alarm(scope, id, {
      alarmName,
      comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...props,
    });
    alarm.addAlarmAction(new SnsAction(topic));
    // A page needs its end. Otherwise only the alarm that clears by itself says so, since a new alarm's first OK is sent too.
    if (isMember || channelDeadLetters.has('pagerduty') || id === 'MissingSweepAlarm')
      alarm.addOkAction(new SnsAction(topic));
    // By name, because moto has no alarms and refuses a template that asks for one's ARN.
    alarms.push(Alarm.fromAlarmName(alarm, 'ByName', alarmName));
    return alarm;
  };
  const period = Duration.minutes(1);
  // SQS stops reporting on an idle queue, which must not clear the alarm while letters lie in it.
  const anyMessage = (dead: Queue): Pick<AlarmProps, 'metric' | 'threshold' | 'treatMissingData'> => ({
    metric: dead.metricApproximateNumberOfMessagesVisible({ period }),
    threshold: 0,
    treatMissingData: TreatMissingData.IGNORE,
  });

  add('DeadLettersAlarm', {
    ...anyMessage(deadLetters),
    alarmDescription: texts.deadLetters,
  });
  add('QueueAgeAlarm', {
    metric: queue.metricApproximateAgeOfOldestMessage({ period }),
    threshold: OLDEST_NORMAL_SECONDS,
    alarmDescription: texts.queueAge,
  });
  for (const [channel, kept] of channelDeadLetters) {
    const { name } = CHANNELS[channel];
    add(partName(channel, 'DeliveryAlarm'), {
      ...anyMessage(kept),
      alarmDescription: `An sg-guardrail alert did not reach ${name}. It is tried for four days, and a copy is in the queue ${partName(channel, 'DeadLetters')}. Mend the channel, then purge that queue to clear this alarm. To see the channel's answer: ${texts.statusLine}`,
    });
  }
  if (isMember) return alarms;
  const missingSweep = add('MissingSweepAlarm', {
    metric: ownMetric(scope, 'Sweeps').with({ period: Duration.minutes(settings.sweepMinutes) }),
    comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
    threshold: 1,
    // Half an hour at least, since a large account's sweep can take many minutes.
    evaluationPeriods: Math.max(3, Math.ceil(30 / settings.sweepMinutes)),
    treatMissingData: TreatMissingData.BREACHING,
    alarmDescription: texts.missingSweep,
  });
  // Created last, so that the first sweep has the best chance of coming before the first evaluation.
  missingSweep.node.addDependency(...sweepRules);
  return alarms;
}

export function ownMetric(scope: Construct, metricName: 'Sweeps' | 'Restores'): Metric {
  const dimensionsMap = { service: Stack.of(scope).stackName };
  return new Metric({ namespace: 'SgGuardrail', metricName, dimensionsMap, statistic: 'Sum' });
}
