import { paginateListSubscriptionsByTopic, SNSClient } from '@aws-sdk/client-sns';
import type { ListedSubscription, Subscriptions } from '../ports.js';
import { failingFast } from './client-options.js';
import type { Deployment } from './deployment.js';

export function awsSubscriptions({ region, topicArn }: Pick<Deployment, 'region' | 'topicArn'>): Subscriptions {
  const client = new SNSClient(failingFast(region));
  return {
    topicArn,
    async list() {
      const all: ListedSubscription[] = [];
      for await (const page of paginateListSubscriptionsByTopic({ client }, { TopicArn: topicArn })) {
        for (const { SubscriptionArn: arn = '', Protocol = '', Endpoint } of page.Subscriptions ?? []) {
          // In place of an ARN, SNS says `PendingConfirmation`, or `Deleted` for an address that has unsubscribed.
          const state = arn.startsWith('arn:') ? 'confirmed' : arn === 'PendingConfirmation' ? 'pending' : 'deleted';
          all.push({
            state,
            email: Protocol.startsWith('email') ? Endpoint : undefined,
            functionArn: Protocol === 'lambda' ? Endpoint : undefined,
          });
        }
      }
      return all;
    },
  };
}
