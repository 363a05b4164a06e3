import { randomUUID } from 'node:crypto';
import type { ListSubscriptionsByTopicInput, PublishInput } from '@aws-sdk/client-sns';
import { AwsError } from '../aws-error.js';
import type { Clock } from '../clock.js';
import type { Need } from '../iam.js';
import { matchesPattern, type Pattern } from './event-pattern.js';
import type { Call, Service } from './service.js';

export interface Notification {
  id: string;
  topicArn: string;
  at: number;
  subject: string | undefined;
  attributes: Record<string, string>;
  /** What a subscriber gets over `email`, `sqs`, `lambda`, ... */
  bodyFor(protocol: string): string;
}

export interface Subscription {
  filter?: Pattern;
  /** Only for the protocol `email`. */
  email?: string;
  /** Only for the protocol `lambda`. */
  functionArn?: string;
  /** The address has not been confirmed, or SNS has suspended it. */
  pending?: boolean;
  deliver(notification: Notification): void;
}

const MAX_BYTES = 256 * 1024;
const PAGE_SIZE = 100;

function invalid(reason: string): AwsError {
  return new AwsError('InvalidParameter', `Invalid parameter: ${reason}`);
}

function bodiesOf({ Message = '', MessageStructure }: PublishInput): Record<string, unknown> {
  if (MessageStructure !== 'json') return { default: Message };
  try {
    return { ...JSON.parse(Message) };
  } catch {
    throw invalid('Message Structure - JSON message body failed to parse');
  }
}

export class Sns implements Service {
  /** Each topic's subscriptions, by its ARN. */
  readonly topics = new Map<string, Subscription[]>();
  readonly published: Notification[] = [];

  constructor(private readonly clock: Clock) {}

  readonly actions = {
    Publish: (input: PublishInput): object => {
      const { TopicArn: topicArn = '', Subject: subject, Message = '', MessageAttributes = {} } = input;
      const subscriptions = this.#subscriptions(topicArn).filter(({ pending }) => !pending);
      if (subject !== undefined && !/^[^\p{Cc}\p{Zl}\p{Zp}]{1,99}$/u.test(subject)) throw invalid('Subject');
      const given = Object.entries(MessageAttributes).map(([name, one]) => [name, one.StringValue ?? '', one.DataType]);
      if (given.some(([, value]) => !value)) throw invalid('A message attribute must have a value');
      if (Buffer.byteLength(Message + given.flat().join('')) > MAX_BYTES) throw invalid('Message too long');
      const bodies = bodiesOf(input);
      const fallback = bodies.default;
      if (typeof fallback !== 'string' || !fallback) throw invalid('Empty message, or no default entry in it');

      const attributes = Object.fromEntries(given);
      const bodyFor = (protocol: string): string =>
        typeof bodies[protocol] === 'string' ? bodies[protocol] : fallback;
      const notification = { id: randomUUID(), topicArn, at: this.clock.now(), subject, attributes, bodyFor };
      this.published.push(notification);
      for (const { filter = {}, deliver } of subscriptions)
        if (matchesPattern(filter, attributes)) deliver(notification);
      return { MessageId: notification.id };
    },

    ListSubscriptionsByTopic: ({ TopicArn = '', NextToken = '0' }: ListSubscriptionsByTopicInput): object => {
      const all = this.#subscriptions(TopicArn).map(({ pending, email, functionArn }, position) => ({
        Protocol: email ? 'email' : 'lambda',
        Endpoint: email ?? functionArn,
        SubscriptionArn: pending ? 'PendingConfirmation' : `${TopicArn}:${position}`,
      }));
      const end = Number(NextToken) + PAGE_SIZE;
      return { Subscriptions: all.slice(end - PAGE_SIZE, end), NextToken: end < all.length ? String(end) : undefined };
    },
  };

  #subscriptions(topicArn: string): Subscription[] {
    const subscriptions = this.topics.get(topicArn);
    if (!subscriptions) throw new AwsError('NotFound', 'Topic does not exist', 404);
    return subscriptions;
  }

  needs({ action, input }: Call): Need[] {
    return [{ action: `sns:${action}`, resource: String(input.TopicArn) }];
  }
}
