import { resolve } from 'node:path';
import type { EventSelector } from '@aws-sdk/client-cloudtrail';
import { AwsError } from '../aws-error.js';
import { busEvent } from '../bus-event.js';
import type { Cloud } from '../cloud.js';
import { stackId } from '../services/cloudformation.js';
import { EventBus } from '../services/event-bus.js';
import { Queue } from '../services/queue.js';
import { type CodeFinder, createFunctions } from './functions.js';
import { attachPolicies } from './policies.js';
import { createRoles } from './roles.js';
import { STACK_NAME, type Synthesized } from './synth.js';
import { ResolvedTemplate, type Template } from './template.js';
import { checkAlarms, wireQueues, wireRules, wireSubscriptions } from './wiring.js';

interface QueueProperties {
  VisibilityTimeout?: number;
  RedrivePolicy?: { deadLetterTargetArn: string; maxReceiveCount: number };
}

interface StackInput {
  name: string;
  template: Template;
  parameters?: Record<string, string>;
  tags?: Record<string, string>;
  codeOf: CodeFinder;
}

/** The stack's parts that tests reach for. */
export interface Deployed {
  name: string;
  template: ResolvedTemplate;
  outputs: Record<string, string>;
  /** The guard's, or the hub's. */
  queue?: Queue;
  deadLetterQueues: Queue[];
}

function createQueues(template: ResolvedTemplate, { sqs, clock }: Cloud): Pick<Deployed, 'queue' | 'deadLetterQueues'> {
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
    queue: sqs.queues.get(fed.find(({ logicalId }) => !logicalId.includes('Ledger'))?.properties.EventSourceArn ?? ''),
    deadLetterQueues: resources.filter(({ arn }) => !arns.includes(arn)).map(({ arn }) => sqs.queue(arn)),
  };
}

/** Two installs in one region would both have a function of the control function's fixed name. */
function checkNamesAreFree(stackName: string, template: ResolvedTemplate, { cloudformation }: Cloud): void {
  for (const { name, type } of template.ofType('AWS::Lambda::Function')) {
    const owner = [...cloudformation.stacks.values()].find(({ resources }) =>
      resources.some((other) => other.type === type && other.physicalId === name),
    );
    if (owner && owner.name !== stackName)
      throw new AwsError('AlreadyExists', `${name} already exists in stack ${owner.name}`);
  }
}

function createStores(template: ResolvedTemplate, { s3, sns, cloudtrail, events, clock }: Cloud): void {
  const { SnapshotBucketName, HubBucketName } = template.outputs;
  // The output also names a bucket that the settings say exists already.
  for (const name of [
    ...template.ofType('AWS::S3::Bucket').map((bucket) => bucket.name),
    SnapshotBucketName,
    HubBucketName,
  ]) {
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
  for (const { arn } of template.ofType('AWS::Events::EventBus')) {
    if (!events.buses.has(arn)) events.buses.set(arn, new EventBus(clock));
  }
}

function remove({ resources }: ResolvedTemplate, { sqs, sns, lambda, events, sts }: Cloud): void {
  for (const { name, arn } of resources) {
    const queue = sqs.queues.get(arn);
    if (queue) queue.onVisible = () => {};
    for (const byArn of [sqs.queues, sns.topics, events.buses, sts.roles]) byArn.delete(arn);
    if (lambda.functions.get(name)?.arn === arn) lambda.functions.delete(name);
  }
}

function announce({ name, tags = {}, template: source }: StackInput, template: ResolvedTemplate, cloud: Cloud): void {
  const { cloudformation, events, clock, place } = cloud;
  const status = cloudformation.stacks.has(name) ? 'UPDATE_COMPLETE' : 'CREATE_COMPLETE';
  cloudformation.stacks.set(name, {
    name,
    status,
    createdAt: clock.now(),
    description: source.Description,
    tags,
    outputs: template.outputs,
    resources: template.resources.map(({ logicalId, ref, type }) => ({ logicalId, physicalId: ref, type })),
  });
  const id = stackId(name, place);
  events.put({
    ...busEvent('aws.cloudformation', 'CloudFormation Stack Status Change', clock.now(), place),
    resources: [id],
    detail: { 'stack-id': id, 'status-details': { status, 'status-reason': '' } },
  });
}

/** Does what CloudFormation would with the template. An update keeps what is in the bucket and the queues. */
export function deployStack(input: StackInput, cloud: Cloud): Deployed {
  const { name, parameters, codeOf } = input;
  const { endpoint, place, uninstalls, policies, teardowns } = cloud;
  const suffix = uninstalls ? `-${uninstalls}` : '';
  const template = new ResolvedTemplate(input.template, name, endpoint, { place, parameters, suffix });

  checkNamesAreFree(name, template, cloud);
  createStores(template, cloud);
  const queues = createQueues(template, cloud);
  createRoles(template, cloud);
  createFunctions(template, codeOf, cloud);
  teardowns.get(name)?.unwire();
  const policed = attachPolicies(template, policies);
  checkAlarms(template, cloud);
  const stopRules = wireRules(template, cloud);
  teardowns.set(name, {
    unwire() {
      stopRules();
      for (const arn of policed) policies.attached.delete(arn);
    },
    remove: () => remove(template, cloud),
  });
  wireQueues(template, cloud);
  wireSubscriptions(template, cloud);
  announce(input, template, cloud);
  return { name, template, outputs: template.outputs, ...queues };
}

/** Deploys a single install, whose code lies where the CDK put it. */
export function deploy({ template, tags, outdir }: Synthesized, cloud: Cloud): Deployed {
  const codeOf: CodeFinder = ({ metadata }) => resolve(outdir, String(metadata['aws:asset:path']));
  return deployStack({ name: STACK_NAME, template, tags, codeOf }, cloud);
}

/** Leaves the buckets and the retained policies. The next deploy gives every resource a new name. */
export function destroy(cloud: Cloud, name = STACK_NAME): void {
  const teardown = cloud.teardowns.get(name);
  teardown?.unwire();
  teardown?.remove();
  cloud.teardowns.delete(name);
  cloud.cloudformation.stacks.delete(name);
  cloud.uninstalls += 1;
}
