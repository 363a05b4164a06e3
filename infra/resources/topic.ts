import { Stack, Token } from 'aws-cdk-lib';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import { type ITopic, Subscription, SubscriptionProtocol, Topic } from 'aws-cdk-lib/aws-sns';
import type { Queue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';

export function createTopic(scope: Construct, key: IKey | undefined): ITopic {
  // Without a customer's key it stays unencrypted: CloudWatch cannot publish to a topic under the AWS managed key.
  return new Topic(scope, 'Alerts', { displayName: 'sg-guardrail', enforceSSL: true, masterKey: key });
}

/** SNS's default policy admits the account's alarms, and any other policy replaces it. So a topic without one gets none. */
export function admitAlarms(scope: Construct, topic: ITopic): void {
  if (topic.fifo) throw new Error('topic must be a standard topic: alarms and e-mail do not work with a FIFO topic.');
  if (!topic.node.tryFindChild('Policy')) return;
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
}

export function addEmails(scope: Construct, topic: ITopic, addresses: readonly string[]): void {
  for (const [index, endpoint] of addresses.entries()) {
    // Named by address, so that reordering the list asks nobody to confirm again.
    const id = `Email ${Token.isUnresolved(endpoint) ? index : endpoint}`;
    new Subscription(scope, id, { topic, endpoint, protocol: SubscriptionProtocol.EMAIL });
  }
}

export function subscribeFunction(scope: Construct, topic: ITopic, subscriber: Lambda, deadLetterQueue: Queue): void {
  subscriber.addPermission('Topic', {
    principal: new ServicePrincipal('sns.amazonaws.com'),
    sourceArn: topic.topicArn,
  });
  const subscription = new Subscription(scope, `${subscriber.node.id}Subscription`, {
    topic,
    protocol: SubscriptionProtocol.LAMBDA,
    endpoint: subscriber.functionArn,
    deadLetterQueue,
  });
  // With its permission, which is a child of the function.
  subscription.node.addDependency(subscriber);
}
