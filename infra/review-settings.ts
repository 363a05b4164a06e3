import { Annotations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { Settings } from '../core/policy/settings.js';
import { secretsGivenOtherwise } from './settings-tokens.js';
import { settingsWarnings } from './settings-warnings.js';

/** Has the synth report what the schema cannot see: a secret that is given wrongly, and the warnings. */
export function reviewSettings(scope: Construct, settings: Settings, hasOwnTopic: boolean): void {
  scope.node.addValidation({ validate: () => secretsGivenOtherwise(scope, settings) });
  for (const [warning, message] of settingsWarnings(settings, hasOwnTopic, Date.now())) {
    Annotations.of(scope).addWarningV2(`sg-guardrail:${warning}`, message);
  }
}
