import { CloudFormationClient, paginateListStackResources } from '@aws-sdk/client-cloudformation';
import { GetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { Session } from '../session.js';

export interface QueueDepth {
  /** Messages that wait for the guard or that it has taken and not finished. Delayed ones are not counted. */
  waiting: number;
  deadLetters: number;
}

/** Undefined when the queues cannot be read: they are further evidence, and the drill can do without. */
export async function queueDepth(session: Session): Promise<QueueDepth | undefined> {
  const queues = await readQueues(session).catch(() => []);
  const work = queues.find((queue) => queue.RedrivePolicy);
  if (!work?.RedrivePolicy) return undefined;
  const { deadLetterTargetArn } = JSON.parse(work.RedrivePolicy);
  const dead = queues.find((queue) => queue.QueueArn === deadLetterTargetArn);
  return {
    waiting: Number(work.ApproximateNumberOfMessages) + Number(work.ApproximateNumberOfMessagesNotVisible),
    deadLetters: Number(dead?.ApproximateNumberOfMessages ?? 0),
  };
}

async function readQueues({ access, install }: Session): Promise<Record<string, string | undefined>[]> {
  const sqs = new SQSClient({ ...access, useQueueUrlAsEndpoint: false });
  const pages = paginateListStackResources(
    { client: new CloudFormationClient(access) },
    { StackName: install.stackName },
  );
  const queues = [];
  for await (const { StackResourceSummaries = [] } of pages) {
    for (const { ResourceType, PhysicalResourceId: QueueUrl } of StackResourceSummaries) {
      if (ResourceType !== 'AWS::SQS::Queue') continue;
      queues.push(
        (await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }))).Attributes ?? {},
      );
    }
  }
  return queues;
}
