import { App } from 'aws-cdk-lib';
import { INSTALL_NAME } from '../core/hub-names.js';
import { OrganizationGuardrail } from './organization-guardrail.js';
import { readGivenSettings, SettingsError } from './settings-file.js';
import { modesText } from './settings-modes.js';
import { GuardrailStack } from './stack.js';

try {
  const app = new App();
  const file: string = app.node.tryGetContext('policy') ?? 'guardrail.yaml';
  const settings = readGivenSettings(file);
  // The CDK does not remember -c, and a diff shows other settings only as new function code.
  console.error(`sg-guardrail: using the settings in ${file}, with ${modesText(settings)}.`);
  const { organization } = settings;
  const account = process.env.CDK_DEFAULT_ACCOUNT;
  if (organization) new OrganizationGuardrail(app, 'Organization', { ...settings, organization, account });
  else new GuardrailStack(app, INSTALL_NAME, settings);
} catch (error) {
  if (!(error instanceof SettingsError)) throw error;
  console.error(error.message);
  process.exit(1);
}
