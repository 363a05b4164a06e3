import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { DeleteMessageCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { EVENT_SOURCE } from '../../core/hub-names.js';
import type { ForwardServices } from '../forward/forward.js';
import { failingFast, patient } from './client-options.js';
import { variable } from './deployment.js';

/** What a member's `forward` function asks of AWS. */
export function awsHubLink(region: string): Pick<ForwardServices, 'tellHub' | 'status' | 'backlog'> {
  const events = new EventBridgeClient(failingFast(variable('HUB_REGION')));
  const lambda = new LambdaClient({ ...patient(region), maxAttempts: 2 });
  const sqs = new SQSClient({ ...failingFast(region), useQueueUrlAsEndpoint: false });
  const QueueUrl = variable('HUB_BACKLOG_URL');
  return {
    async tellHub(report) {
      const entry = {
        EventBusName: variable('HUB_BUS_ARN'),
        Source: EVENT_SOURCE,
        DetailType: report['detail-type'],
        Detail: JSON.stringify(report.detail),
      };
      // EventBridge answers 200 even for an entry that it did not take.
      const { Entries: [result] = [] } = await events.send(new PutEventsCommand({ Entries: [entry] }));
      if (!result?.EventId) throw new Error(`The hub's bus did not take the event: ${result?.ErrorCode}`);
    },

    async status() {
      const invoke = { FunctionName: variable('READER_FUNCTION_NAME'), Payload: JSON.stringify({ action: 'status' }) };
      const reply = await lambda.send(new InvokeCommand(invoke));
      const answer = JSON.parse(reply.Payload?.transformToString() ?? '{}');
      if (reply.FunctionError) throw new Error(`The reader function failed: ${answer.errorMessage}`);
      return answer;
    },

    backlog: {
      async receive() {
        // Without a wait, SQS asks only some of its servers, and may miss the few messages that there are.
        const receive = new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10, WaitTimeSeconds: 1 });
        const { Messages = [] } = await sqs.send(receive);
        return Messages.map(({ Body = '', ReceiptHandle = '' }) => ({ body: Body, receiptHandle: ReceiptHandle }));
      },
      async delete(ReceiptHandle) {
        await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
      },
    },
  };
}
