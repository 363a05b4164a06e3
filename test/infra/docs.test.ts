import { readFileSync } from 'node:fs';
import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Key } from 'aws-cdk-lib/aws-kms';
import { expect, it } from 'vitest';
import { policyFor } from '../../core/policy/policy.js';
import { destinationsOf, wants } from '../../core/policy/routes.js';
import { settingsSchema } from '../../core/policy/settings.js';
import { SecurityGroupGuardrail } from '../../infra/index.js';
import { parseSettings, readGivenSettings, readSettingsFile } from '../../infra/settings-file.js';
import { EVERYTHING, ec2Writes, newApp, templateFor } from './synthesize.js';

const text = (path) => readFileSync(`docs/${path}`, 'utf8');

// test/tools/package.test.ts runs app.ts against the installed package.
it.each([
  ['install.md', ['trial.yaml', 'app.ts', 'key-policy.json', 'maintainers.yaml', 'bucket-policy.json']],
  ['ledger.md', ['reader-policy.json']],
  ['pipeline.md', ['deploy.yml']],
  ['settings.md', ['responders.yaml', 'overrides.yaml']],
])('shows in %s only examples that are files', (page, files) => {
  const blocks = [...text(page).matchAll(/^```(?:yaml|ts|json)\n(.*?)^```/gms)].map(([, code]) => code);
  expect(blocks).toEqual(files.map((file) => text(`examples/${file}`)));
});

// test/tools/export.test.ts runs both.
it.each(['cloudformation.sh', 'terraform.tf'])('shows %s in export.md', (file) => {
  expect(text('export.md')).toContain(text(`examples/${file}`));
});

it('gives a trial in which the guard cannot change a group', () => {
  expect(ec2Writes(templateFor(readGivenSettings('docs/examples/trial.yaml')), 'Guard')).toEqual([]);
});

it('gives overrides that do what their reasons say', () => {
  const settings = readSettingsFile('docs/examples/overrides.yaml');
  const policy = (group, day = '2027-01-01') =>
    policyFor(settings, { id: 'sg-1', name: 'web', tags: {}, ...group }, Date.parse(day));
  expect(policy({ tags: { env: 'lab' } }).ignore).toBe(true);
  expect(policy({ name: 'db-orders', tags: { env: 'prod' } }).checks['lost-rules'].action).toBe('restore');
  expect(policy({ id: 'sg-0123456789abcdef0' }).mode).toBe('alert');
  expect(policy({ id: 'sg-0123456789abcdef0' }, '2027-04-01').mode).toBe('restore');
});

it('gives routes that send each team its own groups', () => {
  expect(text('alerts.md')).toContain(text('examples/routes.yaml'));
  const destinations = destinationsOf(readSettingsFile('docs/examples/routes.yaml'));
  const secretsFor = (severity, group) =>
    destinations.filter((each) => wants(each, { severity, group: { tags: {}, ...group } })).map(({ secret }) => secret);
  expect(secretsFor('critical', { name: 'db', tags: { team: 'payments' } })).toEqual([
    'sg-guardrail/slack',
    'payments/slack',
    'payments/pagerduty',
  ]);
  expect(secretsFor('warning', { name: 'search-api' })).toEqual(['sg-guardrail/slack']);
});

it('gives the statement that the construct adds to a key', () => {
  const stack = new Stack(newApp(), 'Platform', { env: { account: '123456789012', region: 'eu-west-1' } });
  new SecurityGroupGuardrail(stack, 'Guardrail', { ...EVERYTHING, encryptionKey: new Key(stack, 'Key') });
  const [key] = Object.values(Template.fromStack(stack).findResources('AWS::KMS::Key'));
  expect(key.Properties.KeyPolicy.Statement).toContainEqual(JSON.parse(text('examples/key-policy.json')));
});

it('lists every setting and check with its default', () => {
  const page = text('settings.md');
  const { checks, ...defaults } = parseSettings({});
  for (const key of Object.keys(settingsSchema.shape)) {
    const value = Array.isArray(defaults[key]) ? '[]' : defaults[key];
    expect(page).toContain(value === undefined ? `| \`${key}\` | |` : `| \`${key}\` | \`${value}\``);
  }
  for (const [id, { action }] of Object.entries(checks)) expect(page).toContain(`| \`${id}\` | \`${action}\` |`);
  const ports = page
    .match(/^- .*: [\d, ]+$/gm)
    .join()
    .match(/\d+/g);
  expect(ports.map(Number)).toEqual(checks['open-to-world'].sensitivePorts);
});
