import { S3 } from '@aws-sdk/client-s3';
import { SNS } from '@aws-sdk/client-sns';
import { SQS } from '@aws-sdk/client-sqs';
import { describe, expect, it } from 'vitest';
import { readSettingsFile } from '../../infra/settings-file.js';
import { deploy } from '../../sandbox/stack/deploy.js';
import { synthesize } from '../../sandbox/stack/synth.js';
import { ACCOUNT, freshAccount, OFFICE, postgres, WORLD } from '../fresh-account.js';
import { templateFor } from './synthesize.js';

const EVERY_RIGHT = [{ Effect: 'Allow', Action: '*', Resource: '*' }];
const role = (name, path = '/') => ({ who: 'someone', name, path, session: 'session', policy: EVERY_RIGHT });

const REFUSED = {
  put: 'AccessDenied',
  delete: 'AccessDenied',
  send: 'AccessDenied',
  publish: 'AuthorizationErrorException',
};
const ALLOWED = { put: 'ok', delete: 'ok', send: 'ok', publish: 'ok' };

const urlOf = (account, queue) => `${account.endpoint}/${ACCOUNT}/${queue.arn.split(':').at(-1)}`;

/** How each kind of write ends for `identity`. */
async function attempts(account, identity) {
  const config = account.clientConfig(identity);
  const object = { Bucket: account.outputs.SnapshotBucketName, Key: 'state/index.json' };
  const ending = (request) =>
    request.then(
      () => 'ok',
      ({ name }) => name,
    );
  return {
    put: await ending(new S3(config).putObject({ ...object, Body: '{}' })),
    delete: await ending(new S3(config).deleteObject(object)),
    send: await ending(new SQS(config).sendMessage({ QueueUrl: urlOf(account, account.queue), MessageBody: '{}' })),
    publish: await ending(new SNS(config).publish({ TopicArn: account.outputs.AlertTopicArn, Message: '{}' })),
  };
}

describe('as installed', () => {
  it.each([
    ['a role with every right', role('platform-admin')],
    ['an administrator who is a user', undefined],
    ['a role on a path that only starts like ours', role('app', '/sg-guardrail-tools/')],
  ])('the bucket, the queue and the topic refuse %s', async (_, identity) => {
    expect(await attempts(await freshAccount(), identity)).toEqual(REFUSED);
  });

  it("the queue and the topic refuse another install's role", async () => {
    const others = role('Other-GuardRole', '/sg-guardrail/');
    expect(await attempts(await freshAccount(), others)).toMatchObject({
      send: REFUSED.send,
      publish: REFUSED.publish,
    });
  });

  it("nobody can slip a rule into a record for an operator's restore to add", async () => {
    const account = await freshAccount();
    const db = await account.group({ ingress: [postgres(OFFICE)] });
    await account.terraform.wipe(db);
    await account.settle();
    const s3 = new S3(account.clientConfig(role('build')));
    const object = { Bucket: account.outputs.SnapshotBucketName, Key: `groups/${db.id}.json` };
    const record = await (await s3.getObject(object)).Body.transformToString();
    expect(record).toContain(OFFICE);
    await expect(s3.putObject({ ...object, Body: record.replaceAll(OFFICE, WORLD) })).rejects.toThrow('not authorized');
    await account.control({ action: 'restore', groupId: db.id });
    expect(db.ingress()).toEqual([postgres(OFFICE)]);
  });

  it('the dead letters take what the guard sets aside, and an operator can read and remove it', async () => {
    const account = await freshAccount();
    account.queue.send('not an event');
    await account.settle();
    const sqs = new SQS(account.clientConfig());
    const QueueUrl = urlOf(account, account.queue.redrive.to);
    const [{ Body, ReceiptHandle }] = (await sqs.receiveMessage({ QueueUrl })).Messages;
    await sqs.deleteMessage({ QueueUrl, ReceiptHandle });
    expect([Body, account.deadLetters()]).toEqual(['not an event', []]);
  });
});

describe('maintainers', () => {
  const maintainers = readSettingsFile('docs/examples/maintainers.yaml').maintainers.map((arn) =>
    arn.replace('123456789012', ACCOUNT),
  );

  it.each([
    role('platform-admin'),
    role('AWSReservedSSO_Admin_0123456789abcdef', '/aws-reserved/sso.amazonaws.com/'),
    role('AWSReservedSSO_Admin_0123456789abcdef', '/aws-reserved/sso.amazonaws.com/eu-west-1/'),
  ])('lets $path$name write', async (identity) => {
    expect(await attempts(await freshAccount({ settings: { maintainers } }), identity)).toEqual(ALLOWED);
  });

  it.each([
    ['a role that it does not name', role('platform-admin-2')],
    ['a role that it names, but whose own policy grants nothing', { ...role('platform-admin'), policy: [] }],
  ])('does not admit %s', async (_, identity) => {
    expect(await attempts(await freshAccount({ settings: { maintainers } }), identity)).toEqual(REFUSED);
  });

  it.each(['*/', '', 'eu-west-1/', '*'])(
    "finds an Identity Center role under any region, given the path's end as %j",
    (end) => {
      const path = `arn:aws:iam::${ACCOUNT}:role/aws-reserved/sso.amazonaws.com/`;
      const template = JSON.stringify(templateFor({ maintainers: [`${path}${end}AWSReservedSSO_Admin_*`] }).toJSON());
      expect(template.split(`"${path}*AWSReservedSSO_Admin_*"`)).toHaveLength(5);
    },
  );

  it('ends with the deploy that removes it', async () => {
    const account = await freshAccount({ settings: { maintainers } });
    await account.deploy();
    expect(await attempts(account, role('platform-admin'))).toEqual(REFUSED);
  });
});

it.each([
  ['AWS::SQS::QueuePolicy', /rule\/.* deliver to arn:aws:sqs/],
  ['AWS::SNS::TopicPolicy', /Alarm deliver to arn:aws:sns/],
])("the local account would notice if the Deny in %s caught AWS's services", async (type, complaint) => {
  const stack = structuredClone(await synthesize({}));
  for (const { Type, Properties } of Object.values(stack.template.Resources)) {
    if (Type !== type) continue;
    delete Properties.PolicyDocument.Statement.find(({ Sid }) => Sid === 'NobodyElseWrites')?.Condition.Bool;
  }
  const account = await freshAccount({ deploy: false });
  expect(() => deploy(stack, account)).toThrow(complaint);
});
