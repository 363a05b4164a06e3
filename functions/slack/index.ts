import { setTimeout as sleep } from 'node:timers/promises';
import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import type { Context, SNSEvent } from 'aws-lambda';
import { failingFast } from '../aws/client-options.js';
import { readDeployment } from '../aws/deployment.js';
import { awsLog } from '../aws/log.js';
import { forward } from './forward.js';
import { Webhook } from './webhook.js';
import { webhookUrl } from './webhook-url.js';

const deployment = readDeployment();
const log = awsLog(deployment);
const secrets = new SecretsManagerClient(failingFast(deployment.region));

const webhook = new Webhook(async () => {
  const name = deployment.settings.slackWebhookSecret;
  if (!name) throw new Error('The setting slackWebhookSecret is empty. Set it, and deploy the stack again.');
  const { SecretString } = await secrets.send(new GetSecretValueCommand({ SecretId: name }));
  return webhookUrl(name, SecretString);
});

export async function handler(event: SNSEvent, context: Context): Promise<void> {
  const time = { left: () => context.getRemainingTimeInMillis(), sleep };
  for (const { Sns } of event.Records) await forward(Sns, { webhook, time, log });
}
