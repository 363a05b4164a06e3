import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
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

it('bootstraps, deploys and destroys, and leaves the bucket behind', async () => {
  writeFileSync(policy, JSON.stringify({ email: 'oncall@example.com', slackWebhookSecret: 'sg-guardrail/slack' }));
  const outputsFile = join(folder, 'outputs.json');
  await cdk('bootstrap');
  // After a change set, moto forgets the outputs.
  await cdk('deploy', '--method', 'direct', '--require-approval', 'never', '--outputs-file', outputsFile);

  const outputs = JSON.parse(readFileSync(outputsFile, 'utf8')).SgGuardrail;
  expect(Object.keys(outputs).sort()).toEqual(['AlertTopicArn', 'ControlFunctionName', 'SnapshotBucketName']);
  expect(await functionNames()).toHaveLength(4);
  const control = await aws('lambda', 'get-function-configuration', '--function-name', outputs.ControlFunctionName);
  expect(control.Environment.Variables).toMatchObject({
    BUCKET_NAME: outputs.SnapshotBucketName,
    TOPIC_ARN: outputs.AlertTopicArn,
    CONTROL_FUNCTION_NAME: 'SgGuardrail-control',
    CONTROL_ROLE_ARN: control.Role,
  });

  await cdk('destroy', '--force');
  expect(await functionNames()).toEqual([]);
  expect(await aws('s3api', 'list-buckets', '--query', 'Buckets[].Name')).toContain(outputs.SnapshotBucketName);
});
