import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Lazy, Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { describe, expect, it } from 'vitest';
import { SecurityGroupGuardrail } from '../../infra/index.js';
import { checkOrganization } from '../../infra/organization/settings.js';
import { parseSettings } from '../../infra/parse-settings.js';
import { readGivenSettings } from '../../infra/settings-file.js';
import { settingsWarnings } from '../../infra/settings-warnings.js';
import { HUB_ACCOUNT, ORGANIZATION, organizationApp, rendered, TEST } from './organization-templates.js';
import { newApp } from './synthesize.js';

const MOVING_IN = { account: '222222222222', region: 'us-east-1', bucket: 'earlier' };

const token = (text) => Lazy.string({ produce: () => text });
const changed = (changes, others = {}) => ({ ...others, organization: { ...ORGANIZATION, ...changes } });

describe('OrganizationGuardrail', () => {
  const assembly = organizationApp(
    changed({ operators: [], delegatedAdmin: false }, { email: token('oncall@example.com') }),
  ).synth();
  const templateOf = (name) => Template.fromJSON(assembly.getStackByName(name).template);

  it('rolls out after the hub and a code bucket in each region', () => {
    expect(assembly.stacks.map(({ stackName, environment }) => `${stackName} ${environment.region}`).sort()).toEqual([
      'SgGuardrailCode-eu-west-1 eu-west-1',
      'SgGuardrailCode-us-east-1 us-east-1',
      'SgGuardrailHub us-east-1',
      'SgGuardrailRollout us-east-1',
    ]);
    const before = assembly
      .getStackByName('SgGuardrailRollout')
      .dependencies.flatMap(({ stackName }) => stackName ?? []);
    expect(before.sort()).toEqual(['SgGuardrailCode-eu-west-1', 'SgGuardrailCode-us-east-1', 'SgGuardrailHub']);
    templateOf('SgGuardrailRollout').hasResourceProperties('AWS::CloudFormation::StackSet', { CallAs: 'SELF' });
  });

  it('uploads every template and zip that members name, and keeps earlier ones for a rollback', () => {
    const [{ Properties }] = Object.values(
      templateOf('SgGuardrailCode-eu-west-1').findResources('Custom::CDKBucketDeployment'),
    );
    expect(Properties.Prune).toBe(false);
    const folder = join(assembly.directory, `asset.${Properties.SourceObjectKeys[0].replace('.zip', '')}`);
    const keys = JSON.stringify(templateOf('SgGuardrailRollout')).match(/member-[\w-]+\.json/g);
    const members = keys.map((key) => readFileSync(join(folder, key), 'utf8')).join();
    expect(new Set(readdirSync(folder))).toEqual(new Set([...keys, ...members.match(/[\w-]+\.zip/g)]));
    // Without operators, nobody of the hub's account can act in a member.
    expect(members).not.toContain('OperatorRole');
  });

  it('takes a token in what only the hub needs, and has the logical ids of an export', () => {
    const hub = templateOf('SgGuardrailHub');
    hub.hasResourceProperties('AWS::SNS::Subscription', { Endpoint: 'oncall@example.com' });
    const ids = Object.keys(hub.toJSON().Resources).filter((id) => !id.includes('Email'));
    expect(Object.keys(rendered.templates.hub.Resources)).toEqual(expect.arrayContaining(ids));
  });
});

describe('a mistake stops the synth and names the field', () => {
  it.each([
    ['organization.id must be', changed({ id: 'a1b2c3d4e5' })],
    ['organization.units[0].id must be', changed({ units: [{ id: 'prod' }] })],
    [
      'organization.regions[1] is not a region. Did you mean eu-west-1?',
      changed({ regions: ['us-east-1', 'eu-wset-1'] }),
    ],
    ['organization.regions[0] is not a region', changed({ regions: ['eu-west-11'] })],
    ['organization.regions[0] is not a region', changed({ regions: ['ue-west-1'] })],
    ['organization.regions[1] is in the partition aws-us-gov', changed({ regions: ['us-east-1', 'us-gov-west-1'] })],
    [
      `organization.operators[0] is a role of account ${HUB_ACCOUNT}, and the hub is in 222222222222`,
      changed({}, { account: '222222222222' }),
    ],
    [
      'organization.operators[1] is a role of account 222222222222',
      changed({ operators: [...ORGANIZATION.operators, 'arn:aws:iam::222222222222:role/other'] }),
    ],
    [
      'organization.existingBuckets[1].bucket is also that of organization.existingBuckets[0]',
      changed({ existingBuckets: ORGANIZATION.regions.map((region) => ({ ...MOVING_IN, region })) }),
    ],
    [
      'organization.existingBuckets[0].bucket is also that of the hub, by existingBucket',
      changed({ existingBuckets: [MOVING_IN] }, { existingBucket: MOVING_IN.bucket }),
    ],
    ['organization.units[0].id must be known at synth time', changed({ units: [{ id: token(TEST) }] })],
    ['trustedCallers[0] must be known at synth time', changed({}, { trustedCallers: [token('arn')] })],
    [
      'routes[0].match.tags.team must be known at synth time',
      changed({}, { routes: [{ match: { tags: { team: token('a') } }, slackWebhookSecret: 'a' }] }),
    ],
    ['organization is missing. For one account and region, use SecurityGroupGuardrail.', {}],
  ])('%s', (message, settings) => {
    expect(() => organizationApp(settings)).toThrow(message);
  });

  it('as does an organization in a single install', () => {
    expect(() => new SecurityGroupGuardrail(new Stack(newApp(), 'Platform'), 'Guardrail', changed({}))).toThrow(
      'Use new OrganizationGuardrail(',
    );
  });
});

describe("an organization's warnings", () => {
  const warnings = (changes, others) => [
    ...settingsWarnings(
      checkOrganization(parseSettings(changed(changes, { email: 'a@example.com', ...others })), {}),
      false,
      0,
    ).values(),
  ];

  it('are none for sound settings, although members have no destination of their own', () => {
    expect(warnings({})).toEqual([]);
    expect(warnings({}, { dashboard: false })).toEqual([]);
  });

  it.each([
    ['no dashboard key', '', 0],
    ['dashboard: true', 'dashboard: true', 1],
  ])('reach the synth of a file with %s', (_, line, count) => {
    const file = join(mkdtempSync(join(tmpdir(), 'settings-')), 'guardrail.yaml');
    writeFileSync(file, `${readFileSync('docs/examples/organization.yaml', 'utf8')}${line}`);
    const hub = organizationApp(readGivenSettings(file)).node.findChild('Organization').hubStack;
    expect(Annotations.fromStack(hub).findWarning('*', Match.stringLikeRegexp('dashboard'))).toHaveLength(count);
  });

  it.each([
    ['no destination', {}, { email: [] }],
    [
      'organization.regions[1] is sa-north-1, which this aws-cdk-lib does not know',
      { regions: ['us-east-1', 'sa-north-1'] },
    ],
    ['dashboard has no effect in an organization', {}, { dashboard: true }],
    ['organization.operators matches every role', { operators: [`arn:aws:iam::${HUB_ACCOUNT}:role/*`] }],
    ['createTrail adds a trail in every account', {}, { createTrail: true }],
    [
      'existingBuckets[0] is of an excluded account',
      { existingBuckets: [{ account: '999999999999', region: 'us-east-1', bucket: 'earlier' }] },
    ],
    [
      'overrides[0].match.regions has eu-west-2',
      {},
      { overrides: [{ match: { regions: ['eu-west-2'] }, ignore: true, reason: 'Lab' }] },
    ],
  ])('say: %s', (message, changes, others?) => {
    expect(warnings(changes, others)).toEqual([expect.stringContaining(message)]);
  });
});
