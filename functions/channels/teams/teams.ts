import type { Channel } from '../channel.js';
import { post } from '../webhook.js';
import { webhookUrl } from '../webhook-url.js';
import { teamsMessage } from './card.js';

/** A workflow answers 202 before it posts, so `taken` does not prove that the card was shown. */
export const teams: Channel = {
  atOnce: 1,
  send: async ([{ outline, sign }], secret, timeout) =>
    post({
      url: webhookUrl(secret),
      body: teamsMessage(outline, sign),
      secret,
      timeout,
      codeIn: (text) => JSON.parse(text).error.code,
    }),
};
