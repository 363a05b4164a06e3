import type { Parcel } from '../../core/channels/parcel.js';
import type { Answer } from '../../core/channels/retries.js';
import { CHANNELS, type Destination } from '../../core/policy/routes.js';
import type { SdkError } from '../aws/sdk-error.js';
import { BadSecret } from './channel.js';
import type { ChannelServices } from './services.js';

export type Send = (parcels: [Parcel, ...Parcel[]]) => Promise<Answer>;

/** Never throws. The secret is read once for each sender, so replacing it needs no deploy. */
export function senderTo(services: ChannelServices, { channel, secret: name }: Destination): Send {
  let secret: Promise<string> | undefined;
  return async (parcels) => {
    secret ??= name ? services.secret(name) : Promise.resolve('');
    const value = await secret.catch((error) => awsAnswer(error, `The secret ${name} could not be read`));
    if (typeof value !== 'string') return value;
    try {
      return await services.channels[channel].send(parcels, value, services.patience);
    } catch (error) {
      if (error instanceof BadSecret) return { result: 'refused', said: `The secret ${name} ${error.message}` };
      return awsAnswer(error as SdkError, `The request to ${CHANNELS[channel].name} failed`);
    }
  };
}

/** Only the error's name is repeated. */
function awsAnswer({ name, $metadata }: SdkError, what: string): Answer {
  const status = $metadata?.httpStatusCode ?? 500;
  const isPassing = status >= 500 || status === 429 || name === 'ThrottlingException';
  return { result: isPassing ? 'failed' : 'refused', said: `${what}: ${name}` };
}
