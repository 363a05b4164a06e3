import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CfnParameter, FileSystem, NestedStack, SecretValue, Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { CfnSecurityGroup } from 'aws-cdk-lib/aws-ec2';
import { AccountRootPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import { Alias, Key } from 'aws-cdk-lib/aws-kms';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { buildSync } from 'esbuild';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { SecurityGroupGuardrail } from '../../infra/index.js';
import { actionsOf, EVERYTHING, newApp, resource } from './synthesize.js';

afterEach(() => vi.unstubAllEnvs());

function platform(propsFor = () => ({}), stack = new Stack(newApp(), 'Platform')) {
  new SecurityGroupGuardrail(stack, 'Guardrail', propsFor(stack));
  return { stack, template: Template.fromStack(stack) };
}

/** What `readDeployment` gives inside the guard's asset, with each CloudFormation expression as its own JSON. */
async function deploymentOf({ stack, template }) {
  const guard = resource(template, 'AWS::Lambda::Function', 'Guard');
  for (const [name, value] of Object.entries(guard.Environment.Variables)) {
    vi.stubEnv(name, typeof value === 'string' ? value : JSON.stringify(value));
  }
  const asset = join(stack.node.root.outdir, `asset.${guard.Code.S3Key.replace('.zip', '')}`);
  expect(readdirSync(asset).sort()).toEqual(['index.mjs', 'settings.json']);
  const outfile = join(asset, 'deployment.mjs');
  buildSync({ entryPoints: ['functions/aws/deployment.ts'], outfile, format: 'esm' });
  return (await import(pathToFileURL(outfile).href)).readDeployment();
}

describe("in a platform team's own stack", () => {
  it('has the outputs that the command line looks for, and a control function named after the stack', () => {
    const { template } = platform();
    expect(Object.keys(template.findOutputs('*'))).toEqual([
      'ControlFunctionName',
      'ReaderFunctionName',
      'AlertTopicArn',
      'SnapshotBucketName',
    ]);
    expect(resource(template, 'AWS::Lambda::Function', 'Control').FunctionName).toBe('Platform-control');
  });

  it.each([
    ['a long name', () => new Stack(newApp(), 'Platform'.repeat(12))],
    ['a nested stack', () => new NestedStack(new Stack(newApp(), 'Platform'), 'Security')],
  ])('gives the control function a valid name under %s', (_, stack) => {
    const control = resource(platform(undefined, stack()).template, 'AWS::Lambda::Function', 'Control');
    expect(control.FunctionName).toMatch(/^[\w-]{1,56}-control$/);
    expect(control.Environment.Variables.CONTROL_FUNCTION_NAME).toBe(control.FunctionName);
  });

  it("takes one of the app's roles as a maintainer", () => {
    const { template } = platform((stack) => ({
      maintainers: [new Role(stack, 'Admin', { assumedBy: new AccountRootPrincipal() }).roleArn],
    }));
    const { Statement } = resource(template, 'AWS::SQS::QueuePolicy', 'QueuePolicy').PolicyDocument;
    expect(JSON.stringify(Statement.find(({ Sid }) => Sid === 'NobodyElseWrites'))).toMatch(/"Admin\w+","Arn"/);
  });

  it('names a mistyped prop', () => {
    expect(() => platform(() => ({ emails: 'a@example.com' }))).toThrow(
      'emails is not a known key. Did you mean email?',
    );
  });

  it('warns when alerts have no destination', () => {
    const warnings = (propsFor) =>
      Annotations.fromStack(platform(propsFor).stack).findWarning('*', Match.stringLikeRegexp('no destination'));
    expect(warnings()).toHaveLength(1);
    expect(warnings(() => ({ pagerDutySecret: 'pager' }))).toHaveLength(1);
    expect(warnings(() => ({ teamsWebhookSecret: 'teams' }))).toHaveLength(0);
    expect(warnings(() => ({ email: 'oncall@example.com' }))).toHaveLength(0);
  });
});

it('gives Lambda code that it can read under umask 077, and no hash that an unreadable upload could have', () => {
  const usual = process.umask(0o077);
  onTestFinished(() => void process.umask(usual));
  const { stack, template } = platform(() => EVERYTHING);
  const functions = Object.values(template.findResources('AWS::Lambda::Function'));
  expect(functions).toHaveLength(6);
  for (const { Properties } of functions) {
    const hash = Properties.Code.S3Key.replace('.zip', '');
    const asset = join(stack.node.root.outdir, `asset.${hash}`);
    const files = readdirSync(asset).map((file) => join(asset, file));
    expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o644, 0o644]);
    for (const file of files) chmodSync(file, 0o600);
    expect(hash).not.toBe(FileSystem.fingerprint(asset));
  }
});

it('gives the same settings the same code, and other settings other code', () => {
  const code = (props) => resource(platform(() => props).template, 'AWS::Lambda::Function', 'Guard').Code.S3Key;
  const usual = code({});
  expect(code({})).toBe(usual);
  expect(code({ settleSeconds: 20 })).not.toBe(usual);
});

describe('settings reach the functions', () => {
  it("when they are far larger than Lambda's environment", async () => {
    const overrides = Array.from({ length: 300 }, (_, index) => ({
      match: { names: [`team-${index}-*`], tags: { $env: 'ACCOUNT' } },
      ignore: true,
      reason: 'Rebuilt every night',
    }));
    const install = platform(() => ({ overrides }));
    expect((await deploymentOf(install)).settings.overrides).toEqual(overrides);
    expect(
      JSON.stringify(resource(install.template, 'AWS::Lambda::Function', 'Guard').Environment).length,
    ).toBeLessThan(2048);
  });

  it('with the values that CloudFormation fills in for tokens', async () => {
    const { settings, ownRoles } = await deploymentOf(
      platform((stack) => {
        const role = new Role(stack, 'Responder', { assumedBy: new AccountRootPrincipal() });
        const group = new CfnSecurityGroup(stack, 'Bastion', { groupDescription: 'bastion' });
        return {
          email: new CfnParameter(stack, 'Email').valueAsString,
          trustedCallers: [role.roleArn, 'arn:aws:iam::*:role/soc-*'],
          overrides: [{ match: { groupIds: [group.attrGroupId] }, mode: 'alert', reason: 'Changed by hand' }],
        };
      }),
    );
    expect(settings.trustedCallers).toEqual([
      expect.stringMatching(/"Responder\w+","Arn"/),
      'arn:aws:iam::*:role/soc-*',
    ]);
    expect(settings.overrides[0].match.groupIds).toEqual(['{"Fn::GetAtt":["Bastion","GroupId"]}']);
    expect(ownRoles).toEqual({
      guard: expect.stringContaining('GuardRole'),
      control: expect.stringContaining('ControlRole'),
    });
  });

  it.each([
    ['sweepMinutes', 'Number', (parameter) => ({ sweepMinutes: parameter.valueAsNumber })],
    [
      'overrides[0].match.names',
      'CommaDelimitedList',
      (parameter) => ({ overrides: [{ match: { names: parameter.valueAsList }, reason: 'x' }] }),
    ],
  ])('but a token for all of %s is refused', (path, type, props) => {
    expect(() => platform((stack) => props(new CfnParameter(stack, 'Given', { type })))).toThrow(
      `${path} must be known at synth time`,
    );
  });
});

describe("a channel's secret", () => {
  it.each([
    ['its value', () => SecretValue.secretsManager('pager').unsafeUnwrap()],
    ['the value of a secret in the stack', (stack) => new Secret(stack, 'Pager').secretValue.unsafeUnwrap()],
    ['its ARN', (stack) => new Secret(stack, 'Pager').secretArn],
    ['the ARN of an imported one', (stack) => Secret.fromSecretNameV2(stack, 'Pager', 'pager').secretArn],
  ])('is refused as a token for %s', (_, given) => {
    expect(() => platform((stack) => ({ routes: [{ pagerDutySecret: given(stack) }] }))).toThrow(
      "pagerDutySecret must be a secret's name",
    );
  });

  it('may be a token for its name', () => {
    const { template } = platform((stack) => ({ pagerDutySecret: new Secret(stack, 'Pager').secretName }));
    expect(actionsOf(template, 'Channels')).toContain('secretsmanager:GetSecretValue');
  });
});

describe('an existing topic', () => {
  it('gets the alerts and alarms, and keeps the default policy that its other publishers rely on', () => {
    const { template } = platform((stack) => ({ ...EVERYTHING, topic: new Topic(stack, 'Pager') }));
    template.resourceCountIs('AWS::SNS::Topic', 1);
    template.resourceCountIs('AWS::SNS::TopicPolicy', 0);
    template.resourcePropertiesCountIs(
      'AWS::CloudWatch::Alarm',
      { AlarmActions: [{ Ref: Match.stringLikeRegexp('^Pager') }] },
      7,
    );
  });

  it('refuses none of its other publishers, also when it has a policy', () => {
    const { template } = platform((stack) => ({ topic: new Topic(stack, 'Pager', { enforceSSL: true }) }));
    template.resourceCountIs('AWS::SNS::TopicPolicy', 1);
    expect(JSON.stringify(template.findResources('AWS::SNS::TopicPolicy'))).not.toContain('aws:PrincipalArn');
  });

  it('lets the functions use the key that it is encrypted with', () => {
    const { template } = platform((stack) => ({
      topic: new Topic(stack, 'Pager', { masterKey: new Key(stack, 'Key') }),
    }));
    expect(actionsOf(template, 'Guard')).toContain('kms:GenerateDataKey*');
  });

  it('is refused if it is FIFO', () => {
    expect(() => platform((stack) => ({ topic: new Topic(stack, 'Pager', { fifo: true }) }))).toThrow('standard topic');
  });
});

describe('an existing key', () => {
  it('encrypts the bucket, the queues and the topic, and admits the services that write to them', () => {
    const { template } = platform((stack) => ({ ...EVERYTHING, encryptionKey: new Key(stack, 'Key') }));
    template.resourcePropertiesCountIs('AWS::SQS::Queue', { KmsMasterKeyId: Match.anyValue() }, 8);
    template.resourcePropertiesCountIs('AWS::SNS::Topic', { KmsMasterKeyId: Match.anyValue() }, 1);
    expect(JSON.stringify(resource(template, 'AWS::S3::Bucket', 'Snapshots').BucketEncryption)).toContain('aws:kms');
    expect(JSON.stringify(template.findResources('AWS::KMS::Key'))).toMatch(/cloudwatch\.amazonaws.*sns\.amazonaws/);
    expect(JSON.stringify(template.findResources('AWS::KMS::Key'))).toContain('events.amazonaws.com');
    for (const role of ['Guard', 'Sweep', 'Control', 'Channels'])
      expect(actionsOf(template, role)).toContain('kms:Decrypt');
  });

  it('may come from another stack, with the topic, without a cycle between the two', () => {
    const shared = new Stack(newApp(), 'Shared');
    const encryptionKey = new Key(shared, 'Key');
    const topic = new Topic(shared, 'Pager', { masterKey: encryptionKey, enforceSSL: true });
    const { stack } = platform(
      () => ({ ...EVERYTHING, encryptionKey, topic }),
      new Stack(shared.node.root, 'Platform'),
    );
    expect(stack.dependencies).toEqual([shared]);
    expect(shared.dependencies).toEqual([]);
  });

  it("is refused if it is an alias, such as the AWS managed key's", () => {
    expect(() => platform((stack) => ({ encryptionKey: Alias.fromAliasName(stack, 'Key', 'alias/aws/sns') }))).toThrow(
      'not an alias',
    );
  });
});
