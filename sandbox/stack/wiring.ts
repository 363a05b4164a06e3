import { type BusEvent, busEvent } from '../bus-event.js';
import type { Cloud } from '../cloud.js';
import { feedFromQueue, snsEvent } from '../lambda/triggers.js';
import type { Pattern } from '../services/event-pattern.js';
import type { ResolvedTemplate } from './template.js';

interface RuleProperties {
  State?: string;
  EventBusName?: string;
  EventPattern?: Pattern;
  ScheduleExpression?: string;
  Targets: { Arn: string; Input?: string; DeadLetterConfig?: { Arn: string } }[];
}

interface MappingProperties {
  EventSourceArn: string;
  FunctionName: string;
  BatchSize?: number;
  MaximumBatchingWindowInSeconds?: number;
  FunctionResponseTypes?: string[];
}

const UNIT_SECONDS: Record<string, number> = { minute: 60, hour: 3600, day: 86_400 };

function periodOf(expression: string): number {
  const [, count, unit = ''] = /^rate\((\d+) (minute|hour|day)s?\)$/.exec(expression) ?? [];
  const seconds = UNIT_SECONDS[unit];
  if (!seconds) throw new Error(`The local account does not know the schedule ${expression}.`);
  return Number(count) * seconds;
}

/** AWS would deploy such a stack and then deliver nothing, which is harder to find than a failed deploy. */
function checkMayDeliver(
  template: ResolvedTemplate,
  { policies }: Cloud,
  service: string,
  sourceArn: string,
  targetArn: string,
): void {
  const action = targetArn.startsWith('arn:aws:sns:') ? 'sns:Publish' : 'sqs:SendMessage';
  const mayInvoke = template
    .ofType<{ FunctionName: string; Principal: string; SourceArn?: string }>('AWS::Lambda::Permission')
    .some(
      ({ properties: { FunctionName, Principal, SourceArn = sourceArn } }) =>
        targetArn.endsWith(FunctionName) && Principal === service && SourceArn === sourceArn,
    );
  if (!mayInvoke && !policies.allowsService(service, sourceArn, { action, resource: targetArn })) {
    throw new Error(`Nothing in the template lets ${sourceArn} deliver to ${targetArn}.`);
  }
}

/** Gives the function that stops the rules again. */
export function wireRules(template: ResolvedTemplate, cloud: Cloud): () => void {
  const { events, clock, sqs, lambda, place } = cloud;
  const stops: (() => void)[] = [];
  for (const { arn, properties } of template.ofType<RuleProperties>('AWS::Events::Rule')) {
    const { State, EventBusName, EventPattern, ScheduleExpression, Targets } = properties;
    if (State === 'DISABLED') continue;
    for (const target of Targets.flatMap((each) => [each, each.DeadLetterConfig ?? []].flat())) {
      checkMayDeliver(template, cloud, 'events.amazonaws.com', arn, target.Arn);
    }
    const deliver = (event: BusEvent): void => {
      for (const { Arn, Input = JSON.stringify(event) } of Targets) {
        if (sqs.queues.has(Arn)) sqs.queue(Arn).send(Input);
        else lambda.invokeLater(lambda.function(Arn), Input);
      }
    };
    if (EventPattern) {
      const [bus, rule] = [events.bus(EventBusName), { pattern: EventPattern, deliver }];
      bus.rules.push(rule);
      stops.push(() => {
        bus.rules = bus.rules.filter((other) => other !== rule);
      });
    }
    if (!ScheduleExpression) continue;
    const waitForNext = (): (() => void) => clock.after(periodOf(ScheduleExpression), fire, { recurring: true });
    const fire = (): void => {
      deliver({ ...busEvent('aws.events', 'Scheduled Event', clock.now(), place), resources: [arn] });
      cancel = waitForNext();
    };
    let cancel = waitForNext();
    stops.push(() => cancel());
  }
  return () => {
    for (const stop of stops) stop();
  };
}

export function wireQueues(template: ResolvedTemplate, { sqs, lambda, clock, policies }: Cloud): void {
  for (const { properties } of template.ofType<MappingProperties>('AWS::Lambda::EventSourceMapping')) {
    const [queue, target] = [sqs.queue(properties.EventSourceArn), lambda.function(properties.FunctionName)];
    for (const action of ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes']) {
      if (!policies.allowsIdentity(target.identity, { action, resource: queue.arn })) {
        throw new Error(`The role of ${target.name} needs ${action} to be fed from ${queue.arn}.`);
      }
    }
    const reportsFailures = properties.FunctionResponseTypes?.includes('ReportBatchItemFailures') ?? false;
    const { BatchSize: batchSize = 10, MaximumBatchingWindowInSeconds: windowSeconds = 0 } = properties;
    feedFromQueue({ queue, target, batchSize, windowSeconds, reportsFailures }, lambda, clock);
  }
}

export function wireSubscriptions(template: ResolvedTemplate, cloud: Cloud): void {
  const { sns, lambda } = cloud;
  type Properties = {
    TopicArn: string;
    Protocol: string;
    Endpoint: string;
    FilterPolicy?: Pattern;
    RedrivePolicy?: { deadLetterTargetArn: string };
  };
  for (const { properties } of template.ofType<Properties>('AWS::SNS::Subscription')) {
    const { TopicArn, Protocol, Endpoint, FilterPolicy, RedrivePolicy } = properties;
    if (Protocol === 'email') sns.topics.get(TopicArn)?.push({ email: Endpoint, pending: true, deliver: () => {} });
    if (Protocol !== 'lambda') continue;
    checkMayDeliver(template, cloud, 'sns.amazonaws.com', TopicArn, Endpoint);
    if (RedrivePolicy)
      checkMayDeliver(template, cloud, 'sns.amazonaws.com', TopicArn, RedrivePolicy.deadLetterTargetArn);
    sns.topics.get(TopicArn)?.push({
      filter: FilterPolicy,
      functionArn: Endpoint,
      deliver: (notification) => lambda.invokeLater(lambda.function(Endpoint), JSON.stringify(snsEvent(notification))),
    });
  }
}

/** No alarm ever goes off here, but each must be able to say so. */
export function checkAlarms(template: ResolvedTemplate, cloud: Cloud): void {
  for (const { arn, properties } of template.ofType<{ AlarmActions?: string[] }>('AWS::CloudWatch::Alarm')) {
    for (const topicArn of properties.AlarmActions ?? []) {
      checkMayDeliver(template, cloud, 'cloudwatch.amazonaws.com', arn, topicArn);
    }
  }
}
