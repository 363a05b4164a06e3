import type { EventSelector } from '@aws-sdk/client-cloudtrail';
import { busEvent } from '../bus-event.js';
import type { Cloud } from '../cloud.js';
import { stackId } from '../services/cloudformation.js';
import { Queue } from '../services/queue.js';
import { createFunctions } from './functions.js';
import { attachPolicies, detachPolicies } from './policies.js';
import { STACK_NAME, type Synthesized } from './synth.js';
import { ResolvedTemplate } from './template.js';
import { checkAlarms, wireQueues, wireRules, wireSubscriptions } from './wiring.js';

interface QueueProperties {
  VisibilityTimeout?: number;
  RedrivePolicy?: { deadLetterTargetArn: string; maxReceiveCount: number };
}

/** The stack's parts that tests reach for. */
export interface Deployed {
  outputs: Record<string, string>;
  /** The guard's. */
  queue: Queue;
  deadLetterQueues: Queue[];
}

function createQueues(template: ResolvedTemplate, { sqs, clock }: Cloud): Omit<Deployed, 'outputs'> {
  const resources = template.ofType<QueueProperties>('AWS::SQS::Queue');
  for (const { arn } of resources) sqs.queues.set(arn, sqs.queues.get(arn) ?? new Queue(arn, clock));
  for (const {
    arn,
    properties: { VisibilityTimeout = 30, RedrivePolicy },
  } of resources) {
    sqs.queue(arn).visibilitySeconds = VisibilityTimeout;
    sqs.queue(arn).redrive = RedrivePolicy && { ...RedrivePolicy, to: sqs.queue(RedrivePolicy.deadLetterTargetArn) };
  }
  const fed = template.ofType<{ EventSourceArn: string }>('AWS::Lambda::EventSourceMapping');
  const arns = fed.map(({ properties }) => properties.EventSourceArn);
  return {
    queue: sqs.queue(fed.find(({ logicalId }) => logicalId.includes('Guard'))?.properties.EventSourceArn ?? ''),
    deadLetterQueues: resources.filter(({ arn }) => !arns.includes(arn)).map(({ arn }) => sqs.queue(arn)),
  };
}

function unwire({ events, clock, policies }: Cloud): void {
  events.rules.length = 0;
  clock.cancelRecurring();
  detachPolicies(policies);
}

/** Does what CloudFormation would with the template. An update keeps what is in the bucket and the queues. */
export function deploy({ template: source, tags, outdir }: Synthesized, cloud: Cloud): Deployed {
  const { s3, sns, cloudtrail, cloudformation, events, clock } = cloud;
  const template = new ResolvedTemplate(
    source,
    STACK_NAME,
    cloud.endpoint,
    cloud.uninstalls ? `-${cloud.uninstalls}` : '',
  );
  const { outputs } = template;

  // The output also names a bucket that the settings say exists already.
  for (const name of [...template.ofType('AWS::S3::Bucket').map((bucket) => bucket.name), outputs.SnapshotBucketName]) {
    if (name && !s3.buckets.has(name)) s3.buckets.set(name, new Map());
  }
  for (const { arn } of template.ofType('AWS::SNS::Topic')) sns.topics.set(arn, []);
  for (const { name, properties } of template.ofType<{ IsLogging: boolean; EventSelectors?: EventSelector[] }>(
    'AWS::CloudTrail::Trail',
  )) {
    if (cloudtrail.trails.some((trail) => trail.name === name)) continue;
    const selectors = properties.EventSelectors?.length ? properties.EventSelectors : undefined;
    cloudtrail.trails.push({ name, logging: properties.IsLogging, selectors });
  }
  const queues = createQueues(template, cloud);
  createFunctions(template, outdir, cloud);
  unwire(cloud);
  attachPolicies(template, cloud.policies);
  checkAlarms(template, cloud);
  wireRules(template, cloud);
  wireQueues(template, cloud);
  wireSubscriptions(template, cloud);

  const status = cloudformation.stacks.has(STACK_NAME) ? 'UPDATE_COMPLETE' : 'CREATE_COMPLETE';
  const resources = template.resources.map(({ logicalId, ref, type }) => ({ logicalId, physicalId: ref, type }));
  const stack = {
    name: STACK_NAME,
    status,
    createdAt: clock.now(),
    description: source.Description,
    tags,
    outputs,
    resources,
  };
  cloudformation.stacks.set(STACK_NAME, stack);
  events.put({
    ...busEvent('aws.cloudformation', 'CloudFormation Stack Status Change', clock.now()),
    resources: [stackId(STACK_NAME)],
    detail: { 'stack-id': stackId(STACK_NAME), 'status-details': { status, 'status-reason': '' } },
  });
  return { outputs, ...queues };
}

/** Leaves the buckets and the retained policies. The next deploy gives every resource a new name. */
export function destroy(cloud: Cloud): void {
  unwire(cloud);
  for (const queue of cloud.sqs.queues.values()) queue.onVisible = () => {};
  for (const resources of [cloud.sqs.queues, cloud.sns.topics, cloud.lambda.functions]) resources.clear();
  cloud.cloudformation.stacks.delete(STACK_NAME);
  cloud.uninstalls += 1;
}
