import { App } from 'aws-cdk-lib';
import { readSettingsFile, SettingsError } from './settings-file.js';
import { GuardrailStack } from './stack.js';

try {
  const app = new App();
  new GuardrailStack(app, 'SgGuardrail', readSettingsFile(app.node.tryGetContext('policy') ?? 'guardrail.yaml'));
} catch (error) {
  if (!(error instanceof SettingsError)) throw error;
  console.error(error.message);
  process.exit(1);
}
