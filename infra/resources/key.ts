import { Stack } from 'aws-cdk-lib';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import { destinationsOf } from '../../core/policy/routes.js';
import type { Settings } from '../../core/policy/settings.js';

export const USE_KEY = ['kms:Decrypt', 'kms:GenerateDataKey*'];

/** Lets the services that write to the queues and the topic use the key. The CDK cannot edit an imported key's policy. */
export function admitServices(scope: Construct, key: IKey, settings: Settings): void {
  if ('aliasName' in key) {
    throw new Error(
      'encryptionKey must be a customer managed key and not an alias. Use Key.fromKeyArn or Key.fromLookup.',
    );
  }
  const services = ['events', 'cloudwatch', ...(destinationsOf(settings).length > 0 ? ['sns'] : [])];
  key.addToResourcePolicy(
    new PolicyStatement({
      principals: services.map((service) => new ServicePrincipal(`${service}.amazonaws.com`)),
      actions: USE_KEY,
      resources: ['*'],
      // Naming the rules would make the key depend on them, and they depend on the key.
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
}
