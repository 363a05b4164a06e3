import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { failingFast } from './client-options.js';
import type { Deployment } from './deployment.js';

/** Reads a secret's text by its name. A binary secret has none. */
export function awsSecrets({ region }: Pick<Deployment, 'region'>): (name: string) => Promise<string> {
  const client = new SecretsManagerClient(failingFast(region));
  return async (SecretId) => (await client.send(new GetSecretValueCommand({ SecretId }))).SecretString ?? '';
}
