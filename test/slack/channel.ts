import { onTestFinished, vi } from 'vitest';
import { forward } from '../../functions/slack/forward.js';
import { Webhook } from '../../functions/slack/webhook.js';
import { webhookUrl } from '../../functions/slack/webhook-url.js';
import { localSlack } from './local-slack.js';

export const TOPIC = 'arn:aws:sns:eu-west-1:111122223333:alerts';

/** One warm Slack function and its webhook, on a clock that only waiting moves. */
export async function channel() {
  let now = 0;
  const slack = await localSlack(() => now);
  onTestFinished(slack.close);
  const secret = vi.fn(() => slack.url());
  const webhook = new Webhook(async () => webhookUrl('slack/alerts', secret()));
  const log = { warn: vi.fn() };
  const waits: number[] = [];
  const deliver = (Message: string, { Subject = '', timeout = 30_000 } = {}) => {
    const deadline = now + timeout;
    const sleep = async (milliseconds: number) => {
      waits.push(milliseconds);
      now += milliseconds;
    };
    const notification = { Message, Subject, TopicArn: TOPIC, Timestamp: '2026-12-25T14:30:02.000Z' };
    return forward(notification, { webhook, log, time: { left: () => deadline - now, sleep } });
  };
  return { slack, secret, log, waits, deliver };
}

export function alarm(more: object = {}): string {
  return JSON.stringify({
    AlarmName: 'SgGuardrail-DeadLettersAlarm',
    AlarmArn: 'arn:aws:cloudwatch:eu-west-1:111122223333:alarm:SgGuardrail-DeadLetters',
    AlarmDescription: 'Events could not be handled.',
    AWSAccountId: '111122223333',
    Region: 'EU (Ireland)',
    OldStateValue: 'OK',
    NewStateValue: 'ALARM',
    NewStateReason: 'Threshold Crossed: 1 datapoint [2.0] was greater than the threshold (0.0).',
    StateChangeTime: '2026-12-25T14:30:00.000+0000',
    ...more,
  });
}
