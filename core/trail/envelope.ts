import { MalformedEvent, readField } from './malformed-event.js';
import { envelopeSchema, snsSchema } from './shapes.js';

interface Unwrapped {
  record: unknown;
  /** Where the record is in the message, as a prefix for the names of its fields. */
  prefix: string;
  account?: string | null;
  region?: string | null;
}

/** Finds the CloudTrail record. Undefined for an EventBridge event that is not about an API call. */
export function unwrap(message: unknown): Unwrapped | undefined {
  const [event, prefix] = has(message, 'TopicArn') ? [snsPayload(message), 'Message.'] : [message, ''];
  if (!has(event, 'detail-type') && !has(event, 'detail')) return { record: event, prefix };
  const { 'detail-type': type, account, region } = readField(envelopeSchema, event, prefix);
  if (type !== 'AWS API Call via CloudTrail') return undefined;
  return { record: has(event, 'detail') ? event.detail : undefined, prefix: `${prefix}detail.`, account, region };
}

function has<Key extends string>(value: unknown, key: Key): value is Record<Key, unknown> {
  return typeof value === 'object' && value !== null && key in value;
}

function snsPayload(notification: unknown): unknown {
  const { Message } = readField(snsSchema, notification, '');
  try {
    return JSON.parse(Message);
  } catch (cause) {
    throw new MalformedEvent('Message must be JSON', { cause });
  }
}
