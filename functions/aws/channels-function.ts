import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import type { ChannelResult, ChannelTest } from '../../core/channels/channel-test.js';
import { SECOND } from '../../core/time.js';
import { patient } from './client-options.js';
import { type Deployment, variable } from './deployment.js';

export function awsChannelTest({
  region,
}: Pick<Deployment, 'region'>): (test: ChannelTest) => Promise<ChannelResult[]> {
  // A retry would send the test twice. The time is enough for two requests that get no answer.
  const { requestHandler } = patient(region);
  const waiting = { ...requestHandler, requestTimeout: 45 * SECOND, socketTimeout: 45 * SECOND };
  const client = new LambdaClient({ region, maxAttempts: 1, requestHandler: waiting });
  return async (test) => {
    const FunctionName = variable('CHANNELS_FUNCTION_NAME');
    const reply = await client.send(new InvokeCommand({ FunctionName, Payload: JSON.stringify(test) }));
    const answer = JSON.parse(reply.Payload?.transformToString() ?? '{}');
    if (reply.FunctionError) throw new Error(`The channels function failed: ${answer.errorMessage}`);
    return answer;
  };
}
