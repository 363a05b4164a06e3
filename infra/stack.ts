import { Stack, type StackProps } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { SettingsInput } from '../core/policy/settings.js';
import { SecurityGroupGuardrail } from './guardrail.js';
import { CONSTRUCT_ID, INSTALL_DESCRIPTION } from './install.js';

export class GuardrailStack extends Stack {
  constructor(scope: Construct, id: string, settings: SettingsInput, props?: StackProps) {
    super(scope, id, { description: INSTALL_DESCRIPTION, ...props });
    new SecurityGroupGuardrail(this, CONSTRUCT_ID, settings);
  }
}
