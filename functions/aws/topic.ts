import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { snsMessage } from '../../core/alerts/sns-message.js';
import type { Topic } from '../ports.js';
import { failingFast } from './client-options.js';
import type { StackInfo } from './deployment.js';

export function awsTopic(deployment: StackInfo & { controlFunctionName?: string }): Topic {
  const client = new SNSClient(failingFast(deployment.region));
  return {
    async publish(alert) {
      await client.send(new PublishCommand({ TopicArn: deployment.topicArn, ...snsMessage(alert, deployment) }));
    },
  };
}
