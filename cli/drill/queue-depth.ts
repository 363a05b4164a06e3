import { CloudFormationClient, paginateListStackResources } from '@aws-sdk/client-cloudformation';
import { GetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { Session } from '../session.js';

export interface QueueDepth {
  /** Messages that wait for the guard or that it has taken and not finished. Delayed ones are not counted. */
  waiting: number;
  deadLetters: number;
}

/** What the CDK adds to a construct's path to make a logical id. */
const HASH = /[0-9A-F]{8}$/;

/** Undefined when the queues cannot be read: they are further evidence, and the drill can do without. */
export function queueDepth(session: Session): Promise<QueueDepth | undefined> {
  return readDepth(session).catch(() => undefined);
}

async function readDepth(session: Session): Promise<QueueDepth | undefined> {
  const resources = await resourcesByPath(session);
  // The stack may have queues of its own. Ours stand beside the control function.
  const [control = ''] = [...resources].find(([, id]) => id === session.install.controlFunctionName) ?? [];
  const urls = ['Queue', 'DeadLetters'].map((id) => resources.get(control.replace(/Control$/, id)));
  if (urls.includes(undefined)) return undefined;

  const sqs = new SQSClient({ ...session.access, useQueueUrlAsEndpoint: false });
  const [work, dead] = await Promise.all(
    urls.map(
      async (QueueUrl) =>
        (await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }))).Attributes,
    ),
  );
  return {
    waiting: Number(work?.ApproximateNumberOfMessages) + Number(work?.ApproximateNumberOfMessagesNotVisible),
    deadLetters: Number(dead?.ApproximateNumberOfMessages),
  };
}

async function resourcesByPath({ access, install }: Session): Promise<Map<string, string | undefined>> {
  const pages = paginateListStackResources(
    { client: new CloudFormationClient(access) },
    { StackName: install.stackName },
  );
  const resources = new Map<string, string | undefined>();
  for await (const { StackResourceSummaries = [] } of pages) {
    for (const { LogicalResourceId = '', PhysicalResourceId } of StackResourceSummaries)
      resources.set(LogicalResourceId.replace(HASH, ''), PhysicalResourceId);
  }
  return resources;
}
