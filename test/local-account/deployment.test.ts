import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { Lambda } from '@aws-sdk/client-lambda';
import { describe, expect, it } from 'vitest';
import { deploy } from '../../sandbox/stack/deploy.js';
import { synthesize } from '../../sandbox/stack/synth.js';
import { faults, freshAccount, OFFICE, postgres, ssh, VPN } from '../fresh-account.js';
import { refusal } from './clients.js';

const runs = (account, who) => account.lambda.invocations.filter((invocation) => invocation.who === who);

async function failedDeploy(account) {
  const db = await account.group({ ingress: [postgres(OFFICE)] });
  account.forget();
  await account.terraform.replace(db, [postgres(OFFICE), postgres(OFFICE)]);
  return db;
}

async function deployWithout(account, unwanted) {
  const stack = structuredClone(await synthesize({}));
  const resources = Object.entries(stack.template.Resources).filter(([, resource]) => !unwanted(resource));
  deploy({ ...stack, template: { ...stack.template, Resources: Object.fromEntries(resources) } }, account);
}

describe('the template', () => {
  it('sweeps at deploy time and then on schedule', async () => {
    const account = await freshAccount({ deploy: false });
    await account.deploy();
    await account.advance(899);
    expect(runs(account, 'sweep')).toHaveLength(1);
    await account.advance(1);
    expect(runs(account, 'sweep')).toHaveLength(2);
  });

  it('shows its outputs and resources to CloudFormation clients', async () => {
    const account = await freshAccount();
    const client = new CloudFormation(account.clientConfig());
    const [{ StackName, Outputs }] = (await client.describeStacks({})).Stacks;
    expect(Outputs.map(({ OutputKey }) => OutputKey)).toEqual([
      'ControlFunctionName',
      'ReaderFunctionName',
      'AlertTopicArn',
      'SnapshotBucketName',
    ]);
    const { StackResourceSummaries } = await client.listStackResources({ StackName });
    expect(StackResourceSummaries.map((one) => one.PhysicalResourceId)).toContain(account.outputs.AlertTopicArn);
    await expect(client.describeStacks({ StackName: 'other' })).rejects.toMatchObject(refusal('ValidationError'));
  });

  it('delivers only the events that its rules match', async () => {
    const account = await freshAccount();
    const db = account.seed();
    await account.person.call('CreateTags', { Resources: [db.id], Tags: [{ Key: 'env', Value: 'prod' }] });
    await account.settle();
    expect(account.events.log).toHaveLength(1);
    expect(runs(account, 'guard')).toEqual([]);
  });

  it.each(['AWS::SQS::QueuePolicy', 'AWS::Lambda::Permission'])('does not deploy without its %s', async (type) => {
    const account = await freshAccount({ deploy: false });
    await expect(deployWithout(account, ({ Type }) => Type === type)).rejects.toThrow(/Nothing in the template lets/);
  });

  it("decides what a function may do: without its role's policy, the sweep is refused", async () => {
    const account = await freshAccount({ deploy: false });
    await deployWithout(
      account,
      ({ Type, Properties }) => Type === 'AWS::IAM::Policy' && /Sweep/.test(Properties.PolicyName),
    );
    await account.advance(0);
    expect(account.requests({ who: 'sweep' })).not.toEqual([]);
    expect(
      account.requests({ who: 'sweep' }).filter(({ error }) => !/Denied|Unauthorized|Authorization/.test(error)),
    ).toEqual([]);
  });
});

describe('the functions', () => {
  it("read the account's clock, and their logs are kept", async () => {
    const account = await freshAccount({ startAt: Date.parse('2031-05-06T07:00:00Z') });
    await failedDeploy(account);
    await account.settle();
    expect(account.alerts()[0].time).toMatch(/^2031-05-06T07:/);
    expect(account.logs('guard').join()).toContain('2031-05-06T07:');
  });

  it('fail an invocation with status 200 and FunctionError', async () => {
    const account = await freshAccount();
    const lambda = new Lambda(account.clientConfig());
    const answer = await lambda.invoke({
      FunctionName: account.outputs.ControlFunctionName,
      Payload: '{"action":"x"}',
    });
    expect(answer).toMatchObject({ StatusCode: 200, FunctionError: 'Unhandled' });
    expect(JSON.parse(answer.Payload.transformToString())).toMatchObject({ errorType: 'BadRequest' });
    await expect(lambda.invoke({ FunctionName: 'other' })).rejects.toMatchObject(
      refusal('ResourceNotFoundException', 404),
    );
  });

  it('make no further call once killed, and their messages come again', async () => {
    const account = await freshAccount();
    const db = await failedDeploy(account);
    account.intercept({ who: 'guard', action: /^Authorize/ }, faults.killBefore);
    await account.advance(0);
    expect(db.ingress()).toEqual([]);
    expect(runs(account, 'guard').at(-1).result.error.errorType).toBe('Runtime.ExitError');
    await account.settle();
    expect(db.ingress()).toEqual([postgres(OFFICE)]);
  });

  it('run side by side while one is held, which times out in the end', async () => {
    const account = await freshAccount();
    const other = await account.group({ ingress: [ssh(VPN)] });
    await failedDeploy(account);
    const hold = account.hold({ who: 'guard', action: /^Authorize/ });
    await account.advance(0);
    expect(hold.request).toBeDefined();
    const [held] = account.lambda.running;
    await account.terraform.replace(other, [ssh(VPN), ssh(VPN)]);
    await account.advance(0);
    expect(other.ingress()).toEqual([ssh(VPN)]);
    expect(held.result).toBeUndefined();
    await account.advance(30);
    expect(held.result.error.errorType).toBe('Sandbox.Timedout');
  });

  it('get events as late and as often as the test says', async () => {
    const account = await freshAccount();
    account.events.delays = () => [20, 20];
    await account.person.authorize(account.seed(), [ssh(VPN)]);
    await account.advance(19);
    expect(runs(account, 'guard')).toEqual([]);
    await account.advance(1);
    expect(JSON.parse(runs(account, 'guard')[0].payload).Records).toHaveLength(2);
  });

  it('are retried twice for a topic, and then leave a dead letter', async () => {
    const account = await freshAccount({ deploy: false });
    await account.vendors.slack('slack');
    await account.deploy({ slackWebhookSecret: 'slack' });
    await account.settle();
    account.forget();
    account.intercept({ who: 'channels' }, faults.killBefore, { times: Infinity });
    await account.control({ action: 'pause' });
    await account.settle();
    expect(runs(account, 'channels')).toHaveLength(3);
    expect(account.deadLetters()).toHaveLength(1);
  });
});
