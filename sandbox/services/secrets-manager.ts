import { AwsError } from '../aws-error.js';
import type { Need } from '../iam.js';
import { arn, type Place } from '../identity.js';
import type { Call, Service } from './service.js';

const SUFFIX = '-AbC123';

function nameOf(secretId: unknown, place: Place): string {
  return String(secretId)
    .replace(arn('secretsmanager', 'secret:', place), '')
    .replace(new RegExp(`${SUFFIX}$`), '');
}

function arnOf(name: string, place: Place): string {
  return arn('secretsmanager', `secret:${name}${SUFFIX}`, place);
}

export class SecretsManager implements Service {
  /** By name. */
  readonly secrets = new Map<string, string>();

  constructor(private readonly place: Place) {}

  readonly actions = {
    GetSecretValue: ({ SecretId }: { SecretId: string }): object => {
      const Name = nameOf(SecretId, this.place);
      const SecretString = this.secrets.get(Name);
      if (SecretString === undefined) {
        throw new AwsError('ResourceNotFoundException', "Secrets Manager can't find the specified secret.");
      }
      return { ARN: arnOf(Name, this.place), Name, SecretString };
    },
  };

  needs({ action, input }: Call): Need[] {
    return [{ action: `secretsmanager:${action}`, resource: arnOf(nameOf(input.SecretId, this.place), this.place) }];
  }
}
