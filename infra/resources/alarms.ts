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
import { invokeLine, type Order } from '../../core/alerts/commands.js';
import { CHANNELS, type ChannelId, partName } from '../../core/policy/routes.js';
import { controlFunctionName } from './functions.js';
import type { Parts } from './parts.js';

/** A reminder may be delayed for 900 seconds on purpose, and that time counts towards its age. */
const OLDEST_NORMAL_SECONDS = 900 + 120;

export function addAlarms(
  scope: Construct,
  { settings, topic, queue, deadLetters }: Parts,
  sweepRules: readonly Rule[],
  channelDeadLetters: ReadonlyMap<ChannelId, Queue> = new Map(),
): IAlarm[] {
  const stack = Stack.of(scope);
  const line = (order: Order): string => invokeLine(stack.region, controlFunctionName(stack), order);
  const sweepLine = line({ action: 'sweep' });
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
    if (channelDeadLetters.has('pagerduty') || id === 'MissingSweepAlarm') alarm.addOkAction(new SnsAction(topic));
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
    alarmDescription: `sg-guardrail gave up on an event or cannot send an alert or write its ledger, so a change to a security group may have gone unjudged or untold. Find the error in the guard, the ledger or the channels function's log, and fix it. Run a sweep, then purge the dead-letter queue to clear this alarm. To run a sweep: ${sweepLine}`,
  });
  add('QueueAgeAlarm', {
    metric: queue.metricApproximateAgeOfOldestMessage({ period }),
    threshold: OLDEST_NORMAL_SECONDS,
    alarmDescription:
      "sg-guardrail is not keeping up with its queue, so restores and alerts are late. Look for errors in the guard function's log, for Lambda throttling, and for a disabled SQS trigger.",
  });
  for (const [channel, kept] of channelDeadLetters) {
    const { name } = CHANNELS[channel];
    add(partName(channel, 'DeliveryAlarm'), {
      ...anyMessage(kept),
      alarmDescription: `An sg-guardrail alert did not reach ${name}. It is tried for four days, and a copy is in the queue ${partName(channel, 'DeadLetters')}. Mend the channel, then purge that queue to clear this alarm. To see the channel's answer: ${line({ action: 'status' })}`,
    });
  }
  const missingSweep = add('MissingSweepAlarm', {
    metric: ownMetric(scope, 'Sweeps').with({ period: Duration.minutes(settings.sweepMinutes) }),
    comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
    threshold: 1,
    // Half an hour at least, since a large account's sweep can take many minutes.
    evaluationPeriods: Math.max(3, Math.ceil(30 / settings.sweepMinutes)),
    treatMissingData: TreatMissingData.BREACHING,
    alarmDescription: `No sg-guardrail sweep has finished lately, so changes that raise no event go unnoticed. On a new install this clears with the first sweep. Otherwise check the sweep function's log, and that its schedule rule is enabled. To run a sweep and see its error: ${sweepLine}`,
  });
  // Created last, so that the first sweep has the best chance of coming before the first evaluation.
  missingSweep.node.addDependency(...sweepRules);
  return alarms;
}

export function ownMetric(scope: Construct, metricName: 'Sweeps' | 'Restores'): Metric {
  const dimensionsMap = { service: Stack.of(scope).stackName };
  return new Metric({ namespace: 'SgGuardrail', metricName, dimensionsMap, statistic: 'Sum' });
}
