import { Stack } from 'aws-cdk-lib';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { expect, it } from 'vitest';
import { SecurityGroupGuardrail } from '../../infra/index.js';
import { parseSettings } from '../../infra/parse-settings.js';
import { renderInstall } from '../../infra/render.js';
import { GuardrailStack } from '../../infra/stack.js';
import { memberReusing, organizationApp, rendered } from '../infra/organization-templates.js';
import { EVERYTHING, newApp, templateFiles } from '../infra/synthesize.js';
import { run } from './programs.js';

// W3005 is about a DependsOn that a reference already implies, and the CDK gives every function one.
const lint = (templates) => run('cfn-lint', ['--ignore-checks', 'W3005', '--template', ...templates]);

it('passes cfn-lint under each kind of settings', async () => {
  const app = newApp();
  new GuardrailStack(app, 'Defaults', {});
  new GuardrailStack(app, 'Everything', {
    ...EVERYTHING,
    sweepMinutes: 1,
    maintainers: ['arn:aws:iam::*:role/admin-*'],
  });
  new GuardrailStack(app, 'Trial', { mode: 'alert', dashboard: false, existingBucket: 'earlier', sweepMinutes: 1440 });
  const platform = new Stack(app, 'Platform');
  const props = { ...EVERYTHING, encryptionKey: new Key(platform, 'Key'), topic: new Topic(platform, 'Pager') };
  new SecurityGroupGuardrail(platform, 'Guardrail', props);

  const templates = app.synth().stacks.map((stack) => stack.templateFullPath);
  expect(templates).toHaveLength(4);
  expect(await lint(templates)).toBe('');
});

it("passes cfn-lint in an organization's stacks and in every rendered template", async () => {
  const stacks = organizationApp()
    .synth()
    .stacks.map((stack) => stack.templateFullPath);
  const { code, install } = renderInstall(parseSettings(EVERYTHING)).templates;
  // Eleven conditions need a second Fn::Or. cfn-lint takes minutes over 150.
  const files = templateFiles({
    ...rendered.templates,
    install,
    'own-code': code,
    one: memberReusing(1).template,
    eleven: memberReusing(11).template,
  });
  expect(await lint([...stacks, ...files.map(([, path]) => path)])).toBe('');
});
