import { readdirSync, readFileSync } from 'node:fs';
import { S3 } from '@aws-sdk/client-s3';
import { describe, expect, it } from 'vitest';
import { VERSION } from '../../infra/bundles.js';
import { deploy, destroy } from '../../sandbox/stack/deploy.js';
import { synthesize } from '../../sandbox/stack/synth.js';
import { cli } from '../cli/shell.js';
import { ACCOUNT, faults, freshAccount, OFFICE, postgres } from '../fresh-account.js';

/** What release 0.1.0 synthesized with `dashboard: false`, and a bucket as it wrote it. */
const RELEASE = JSON.parse(readFileSync('test/infra/fixtures/template-0.1.0.json', 'utf8'));
const RELEASE_BUCKET = 'test/storage/format-1';
const WRITTEN_BY = Date.parse('2026-12-25T12:04:00Z');

/** The release's resources, roles and policies around today's bundles. Gives the bucket's name. */
async function installRelease(account) {
  const today = await synthesize({});
  const template = structuredClone(RELEASE);
  for (const [id, resource] of Object.entries(template.Resources)) {
    resource.Metadata = today.template.Resources[id]?.Metadata;
    // The release's code stored no incidents, told no ledger and listed no subscriptions. The bundles that stand in for it do.
    Object.assign(resource.Properties?.Environment?.Variables ?? {}, {
      VERSION,
      LEDGER_QUEUE_URL: { Ref: 'NoLedger' },
    });
    for (const statement of resource.Properties?.PolicyDocument?.Statement ?? []) {
      const { Resource, Action, Principal } = statement;
      if (Action === 'sns:Publish' && !Principal) statement.Action = [Action, 'sns:ListSubscriptionsByTopic'];
      if (String(Action).includes('sqs:SendMessage') && !Principal)
        statement.Resource = [Resource, { 'Fn::GetAtt': ['NoLedger', 'Arn'] }].flat();
      const notices = Array.isArray(Resource) && Resource.find((each) => JSON.stringify(each).includes('/notices/'));
      if (notices) Resource.push(JSON.parse(JSON.stringify(notices).replace('/notices/', '/incidents/')));
    }
  }
  template.Resources.NoLedger = { Type: 'AWS::SQS::Queue', Properties: {} };
  const { outputs } = deploy({ ...today, template }, account);
  await account.advance(0);
  return outputs.SnapshotBucketName;
}

const guardRole = (account) => account.requests({ who: 'guard' }).at(-1).identity;
const refusals = (account) => account.requests(({ error = '' }) => /Denied|Authoriz/i.test(error));
const overwrite = (account) =>
  new S3(account.clientConfig()).putObject({ Bucket: account.outputs.SnapshotBucketName, Key: 'state/x', Body: '{}' });
const failDeploy = (account, group) => account.terraform.replace(group, [postgres(OFFICE), postgres(OFFICE)]);

describe('an upgrade from release 0.1.0', () => {
  it('keeps every resource, and changes nothing in the bucket, the queues or the topic but encryption and lifecycle rules', async () => {
    const { Resources } = (await synthesize({})).template;
    expect(Object.keys(Resources)).toEqual(expect.arrayContaining(Object.keys(RELEASE.Resources)));
    const holders = Object.entries(RELEASE.Resources).filter(([, { Type }]) => /::(Bucket|Queue|Topic)$/.test(Type));
    expect(holders).toHaveLength(4);
    for (const [id, { Type, Properties }] of holders) {
      const encryption = Type === 'AWS::SQS::Queue' ? { SqsManagedSseEnabled: true } : {};
      const expected = structuredClone({ ...Properties, ...encryption });
      const incidents = { Id: 'incidents', Prefix: 'incidents/', ExpirationInDays: 400, Status: 'Enabled' };
      expected.LifecycleConfiguration?.Rules.splice(1, 0, incidents, { ...incidents, Id: 'ledger', Prefix: 'ledger/' });
      const messages = { Id: 'messages', Prefix: 'channels/messages/', ExpirationInDays: 14, Status: 'Enabled' };
      expected.LifecycleConfiguration?.Rules.splice(4, 0, messages);
      expect(Resources[id].Properties).toEqual(expected);
    }
  });

  it("carries on with the release's objects under new roles, and from then on refuses other writers", async () => {
    const account = await freshAccount({ deploy: false, startAt: WRITTEN_BY });
    const bucket = account.s3.bucket(await installRelease(account));
    const keys = readdirSync(RELEASE_BUCKET, { recursive: true }).filter((key) => key.endsWith('.json'));
    for (const key of keys) bucket.set(key, readFileSync(`${RELEASE_BUCKET}/${key}`, 'utf8'));

    await account.deploy();
    await account.settle();
    expect(account.bucket).toBe(bucket);
    expect([...bucket.keys()]).toEqual(expect.arrayContaining(keys));
    expect(await account.control({ action: 'status' })).toMatchObject({
      pauses: [{ reason: 'migration' }],
      unreadable: [],
    });
    expect(account.requests({ who: 'guard', action: 'PutObject', key: /sg-028b7bd766a05068b/ })).not.toEqual([]);
    expect([refusals(account), account.deadLetters()]).toEqual([[], []]);
    await expect(overwrite(account)).rejects.toMatchObject({ name: 'AccessDenied' });
  });

  it('restores a deploy that failed while the old roles had lost their rights', async () => {
    const account = await freshAccount({ deploy: false });
    await installRelease(account);
    const db = await account.group({ ingress: [postgres(OFFICE)] });
    const gap = account.intercept({ who: 'guard' }, faults.refuse('AccessDenied', 403), { times: Infinity });
    await failDeploy(account, db);
    await account.advance(120);
    expect([db.ingress(), guardRole(account).path]).toEqual([[], undefined]);

    gap.remove();
    await account.deploy();
    await account.settle();
    expect([db.ingress(), guardRole(account).path]).toEqual([[postgres(OFFICE)], '/sg-guardrail/']);
    expect(account.deadLetters()).toEqual([]);
  });

  it("takes the late event of the old role's restore for nothing new", async () => {
    const account = await freshAccount({ deploy: false });
    await installRelease(account);
    const db = await account.group({ ingress: [postgres(OFFICE)] });
    account.forget();
    account.events.delays = ({ detail }) => (/GuardRole/.test(detail.userIdentity?.arn) ? [60] : [0]);
    await failDeploy(account, db);
    await account.advance(30);
    await account.deploy();
    await account.settle();
    expect(db.ingress()).toEqual([postgres(OFFICE)]);
    expect(account.alerts()).toMatchObject([{ outcome: 'restored' }]);
  });
});

describe('a reinstall with existingBucket', () => {
  /** An install that is gone, and has left its bucket with an open incident. */
  async function uninstalled() {
    const account = await freshAccount();
    const db = await account.group({ ingress: [postgres(OFFICE)] });
    await account.terraform.wipe(db);
    await account.settle();
    const left = { account, db, existingBucket: account.outputs.SnapshotBucketName, earlierRole: guardRole(account) };
    destroy(account);
    account.forget();
    return left;
  }

  it('writes under the policy that the first install left, which still refuses everyone else', async () => {
    const { account, db, existingBucket, earlierRole } = await uninstalled();
    await account.deploy({ existingBucket });
    await account.settle();
    await account.control({ action: 'restore', groupId: db.id });
    await account.advance(3600);
    await failDeploy(account, db);
    await account.settle();
    expect(db.ingress()).toEqual([postgres(OFFICE)]);
    expect(guardRole(account).name).not.toBe(earlierRole.name);
    expect(refusals(account)).toEqual([]);
    await expect(overwrite(account)).rejects.toMatchObject({ name: 'AccessDenied' });
  });

  it("works on the release's bucket, which stays open until it gets the statement in the docs", async () => {
    const account = await freshAccount({ deploy: false });
    const existingBucket = await installRelease(account);
    const db = await account.group({ ingress: [postgres(OFFICE)] });
    destroy(account);
    await account.deploy({ existingBucket });
    await expect(overwrite(account)).resolves.toHaveProperty('ETag');

    const statement = readFileSync('docs/examples/bucket-policy.json', 'utf8')
      .replace('BUCKET', existingBucket)
      .replace('123456789012', ACCOUNT);
    account.policies.attached.get(`arn:aws:s3:::${existingBucket}`).statements.push(JSON.parse(statement));
    await failDeploy(account, db);
    await account.settle();
    expect(db.ingress()).toEqual([postgres(OFFICE)]);
    await expect(overwrite(account)).rejects.toMatchObject({ name: 'AccessDenied' });
  });

  it.each([
    ['account', { account: '444455556666' }, `belongs to another account than ${ACCOUNT}`],
    ['region', { region: 'eu-west-1' }, 'is not in us-east-1'],
  ])('in another %s changes nothing, and says why', async (_, home, why) => {
    const { account, db, existingBucket } = await uninstalled();
    // Seen from the second install, the bucket is somewhere else and the first install's group does not exist.
    account.s3.elsewhere.set(existingBucket, home);
    db.setInUse(false);
    await account.person.delete(db);
    const before = new Map(account.s3.bucket(existingBucket));

    await account.deploy({ existingBucket });
    await failDeploy(account, account.seed({ ingress: [postgres(OFFICE)] }));
    await account.advance(60);
    expect([db.exists, account.alerts(), account.writes()]).toEqual([false, [], []]);
    expect(account.bucket).toEqual(before);

    const message = `The bucket ${existingBucket} ${why}`;
    expect(account.logs('guard').join()).toContain(message);
    expect(account.lambda.invocations.find(({ who }) => who === 'sweep').result.error.errorMessage).toContain(message);
    for (const command of ['status', 'sweep']) {
      const { code, err } = await cli(account, command);
      expect(code).not.toBe(0);
      expect(err).toContain(message);
      expect(err).toContain('Remove existingBucket');
    }
  });
});
