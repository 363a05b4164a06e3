import type { Channel } from '../channel.js';
import { post } from '../webhook.js';
import { webhookUrl } from '../webhook-url.js';
import { slackMessage } from './blocks.js';

export const slack: Channel = {
  atOnce: 1,
  send: async ([{ outline, sign }], secret, timeout) =>
    post({ url: webhookUrl(secret), body: slackMessage(outline, sign), secret, timeout, codeIn: (text) => text }),
};
