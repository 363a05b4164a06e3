import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Template } from 'aws-cdk-lib/assertions';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ec2Writes, modesIn } from '../infra/synthesize.js';
import { run, scratchFolder, startMoto } from './programs.js';

const folder = scratchFolder();
const policy = join(folder, 'policy.json');
let moto: Awaited<ReturnType<typeof startMoto>>;

beforeAll(async () => {
  // The bootstrap stack attaches AWS managed policies.
  moto = await startMoto({ MOTO_IAM_LOAD_MANAGED_POLICIES: 'true' });
});
afterAll(() => moto?.stop());

function cdk(...args) {
  const env = {
    AWS_ENDPOINT_URL: moto.url,
    // moto finds the bucket in a template's URL only if the host is spelled this way.
    AWS_ENDPOINT_URL_S3_FOR_CLOUDFORMATION: moto.url.replace('127.0.0.1', 'localhost'),
    CDK_HOME: folder,
  };
  return run('npx', ['cdk', ...args, '--no-notices', '-c', `policy=${policy}`, '-o', join(folder, 'cdk.out')], { env });
}

const aws = async (...args) =>
  JSON.parse(await run('aws', [...args, '--output', 'json'], { env: { AWS_ENDPOINT_URL: moto.url } }));
const functionNames = () => aws('lambda', 'list-functions', '--query', 'Functions[].FunctionName');

it('stops the synth at a mistake in the settings', async () => {
  writeFileSync(policy, '{ "checks": { "empty-grup": { "action": "off" } } }');
  await expect(cdk('synth')).rejects.toThrow('checks.empty-grup is not a check. Did you mean empty-group?');
});

// moto cannot run the function that fills a code bucket, so this stops short of the deploy.
it("has an organization's stacks in a clone, in the order of their deploys", async () => {
  copyFileSync('docs/examples/organization.yaml', policy);
  const stacks = (await cdk('list')).match(/(?<=\()[\w-]+(?=\)$)/gm);
  expect(stacks.slice(0, -1).sort()).toEqual([
    'SgGuardrailCode-eu-west-1',
    'SgGuardrailCode-us-east-1',
    'SgGuardrailHub',
  ]);
  expect(stacks.at(-1)).toBe('SgGuardrailRollout');
});

it("keeps a trial's settings through the upgrade steps in the docs", async () => {
  const [, steps] = /^## Upgrade$.*?^```sh\n(.*?)^```/ms.exec(readFileSync('docs/install.md', 'utf8'));
  // moto cannot update a stack, so each of the CDK's steps only synthesizes what it would compare or deploy.
  const script = steps
    .replace(/^POLICY=\S+/m, 'POLICY=docs/examples/trial.yaml')
    .replace(/^(git|npm) .*/gm, '')
    .replace(/^npx cdk (diff|deploy)/gm, 'npx cdk synth --no-notices -o "$OUT/$1"');
  const OUT = join(folder, 'upgrade');
  await run('sh', ['-ec', script], { env: { OUT, CDK_HOME: folder, AWS_ENDPOINT_URL: moto.url } });
  expect(readdirSync(OUT).sort()).toEqual(['deploy', 'diff']);
  for (const step of readdirSync(OUT)) {
    const template = Template.fromString(readFileSync(join(OUT, step, 'SgGuardrail.template.json'), 'utf8'));
    expect(ec2Writes(template, 'Guard')).toEqual([]);
    template.hasResourceProperties('AWS::SNS::Subscription', { Endpoint: 'oncall@example.com' });
  }
});

it('bootstraps, deploys under umask 077 and destroys, and leaves the bucket behind', async () => {
  const usual = process.umask(0o077);
  onTestFinished(() => void process.umask(usual));
  writeFileSync(policy, JSON.stringify({ email: 'oncall@example.com', slackWebhookSecret: 'sg-guardrail/slack' }));
  const outputsFile = join(folder, 'outputs.json');
  await cdk('bootstrap');
  // After a change set, moto forgets the outputs.
  await cdk('deploy', '--method', 'direct', '--require-approval', 'never', '--outputs-file', outputsFile);

  const outputs = JSON.parse(readFileSync(outputsFile, 'utf8')).SgGuardrail;
  expect(Object.keys(outputs).sort()).toEqual([
    'AlertTopicArn',
    'ControlFunctionName',
    'ReaderFunctionName',
    'SnapshotBucketName',
  ]);
  expect(await functionNames()).toHaveLength(6);
  const control = await aws('lambda', 'get-function-configuration', '--function-name', outputs.ControlFunctionName);
  expect(control.Environment.Variables).toMatchObject({
    BUCKET_NAME: outputs.SnapshotBucketName,
    TOPIC_ARN: outputs.AlertTopicArn,
    CONTROL_FUNCTION_NAME: 'SgGuardrail-control',
    CONTROL_ROLE_ARN: control.Role,
  });

  expect(control.Role).toContain(':role/sg-guardrail/');

  const [assets] = await aws('s3api', 'list-buckets', '--query', "Buckets[?starts_with(Name, 'cdk-')].Name");
  const uploads = join(folder, 'uploads');
  await run('aws', ['s3', 'sync', `s3://${assets}`, uploads], { env: { AWS_ENDPOINT_URL: moto.url } });
  const zips = readdirSync(uploads).filter((file) => file.endsWith('.zip'));
  expect(zips.map((file) => modesIn(readFileSync(join(uploads, file))))).toEqual(Array(6).fill([0o644, 0o644]));

  await cdk('destroy', '--force');
  expect(await functionNames()).toEqual([]);
  expect(await aws('s3api', 'list-buckets', '--query', 'Buckets[].Name')).toContain(outputs.SnapshotBucketName);
});
