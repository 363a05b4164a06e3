import {
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IAlarm,
  type IMetric,
  LogQueryWidget,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { ownMetric } from './alarms.js';
import type { Parts } from './parts.js';

export function addDashboard(
  scope: Construct,
  { queue, deadLetters, topic }: Parts,
  watched: Record<string, Lambda>,
  alarms: IAlarm[],
): void {
  const graph = (title: string, left: IMetric[], right: IMetric[] = []): GraphWidget =>
    new GraphWidget({ title, left, right, width: 8 });
  const functions = Object.entries(watched);

  new Dashboard(scope, 'Dashboard', {
    widgets: [
      [new AlarmStatusWidget({ title: 'Is the guardrail working?', alarms, width: 24, height: 2 })],
      [
        graph('Restores and sweeps', [ownMetric(scope, 'Restores'), ownMetric(scope, 'Sweeps')]),
        graph('Alerts', [
          topic.metricNumberOfMessagesPublished({ label: 'published' }),
          topic.metricNumberOfNotificationsFailed({ label: 'not delivered' }),
        ]),
        graph(
          'Queue',
          [
            queue.metricNumberOfMessagesSent({ label: 'events and reminders' }),
            deadLetters.metricApproximateNumberOfMessagesVisible({ label: 'dead letters' }),
          ],
          [queue.metricApproximateAgeOfOldestMessage({ label: 'oldest (reminders wait up to 900 s)' })],
        ),
      ],
      [
        graph(
          'Errors',
          functions.map(([label, each]) => each.metricErrors({ label })),
        ),
        graph(
          'Throttles',
          functions.map(([label, each]) => each.metricThrottles({ label })),
        ),
        graph(
          'Longest run',
          functions.map(([label, each]) => each.metricDuration({ label, statistic: 'Maximum' })),
        ),
      ],
      [
        new LogQueryWidget({
          title: 'Warnings and errors',
          logGroupNames: functions.map(([, each]) => each.logGroup.logGroupName),
          queryLines: [
            'fields @timestamp, level, message, groupId',
            'filter level in ["WARN", "ERROR"]',
            'sort @timestamp desc',
            'limit 50',
          ],
          width: 24,
        }),
      ],
    ],
  });
}
