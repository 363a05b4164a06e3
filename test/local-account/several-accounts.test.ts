import { EC2 } from '@aws-sdk/client-ec2';
import { EventBridge } from '@aws-sdk/client-eventbridge';
import { Organizations, paginateListAccountsForParent } from '@aws-sdk/client-organizations';
import { STS } from '@aws-sdk/client-sts';
import { describe, expect, it } from 'vitest';
import { deployStack, destroy } from '../../sandbox/stack/deploy.js';
import { ACCOUNT, OFFICE, postgres, REGION } from '../fresh-account.js';
import {
  freshOrganization,
  MANAGEMENT_ACCOUNT,
  ON_CALL,
  ORGANIZATION,
  PAYMENTS,
  PROD_UNIT,
  ROOT,
  SHOP,
} from '../fresh-organization.js';
import { refusal } from './clients.js';

const OUTSIDER = '555566667777';
const bare = (options = {}) => freshOrganization({ deploy: false, ...options });
const allowing = (Action) => [{ Effect: 'Allow', Action, Resource: '*' }];

function deployTemplate(account, template, parameters = {}) {
  return deployStack({ name: 'Test', template, parameters, codeOf: () => '' }, account);
}

describe('accounts', () => {
  it('are found by the credentials, and their regions by the signature', async () => {
    const org = await bare();
    const places = [org.hub, org.account(PAYMENTS), org.account(PAYMENTS, 'eu-west-1')];
    const ids = places.map((account) => account.seed().id);
    expect(new Set(ids).size).toBe(3);
    const ec2 = new EC2({ ...org.account(PAYMENTS).clientConfig(), region: 'eu-west-1' });
    expect((await ec2.describeSecurityGroups({})).SecurityGroups).toMatchObject([
      { OwnerId: PAYMENTS, SecurityGroupArn: `arn:aws:ec2:eu-west-1:${PAYMENTS}:security-group/${ids[2]}` },
    ]);
  });

  it('name themselves in their events, and share one clock', async () => {
    const org = await bare();
    const member = org.account(PAYMENTS, 'eu-west-1');
    const delivered = [];
    member.events.rules.push({ pattern: {}, deliver: (event) => delivered.push(event) });
    await member.terraform.authorize(member.seed(), [postgres(OFFICE)]);
    await org.hub.settle();
    expect(delivered).toMatchObject([
      {
        account: PAYMENTS,
        region: 'eu-west-1',
        detail: { awsRegion: 'eu-west-1', recipientAccountId: PAYMENTS, userIdentity: { accountId: PAYMENTS } },
      },
    ]);
    expect(member.terraform.arn).toBe(`arn:aws:iam::${PAYMENTS}:role/terraform-deploy`);
    expect(org.hub.events.log).toEqual([]);
  });
});

describe('a custom bus', () => {
  const BUS = `arn:aws:events:${REGION}:${ACCOUNT}:event-bus/news`;
  const SENDER = {
    who: 'sender',
    name: 'sender',
    session: 'one',
    path: '/team/',
    policy: allowing('events:PutEvents'),
  };
  const Statement = {
    Effect: 'Allow',
    Principal: '*',
    Action: 'events:PutEvents',
    Resource: BUS,
    Condition: {
      StringEquals: { 'aws:PrincipalOrgID': ORGANIZATION.id },
      ArnLike: { 'aws:PrincipalArn': 'arn:aws:iam::*:role/team/*' },
    },
  };

  async function withBus() {
    const org = await bare();
    const Resources = {
      Bus: { Type: 'AWS::Events::EventBus', Properties: { Name: 'news' } },
      Grant: { Type: 'AWS::Events::EventBusPolicy', Properties: { EventBusName: { Ref: 'Bus' }, Statement } },
    };
    deployTemplate(org.hub, { Resources });
    const put = ({ account = PAYMENTS, identity = SENDER, region = REGION, ...entry } = {}) =>
      new EventBridge(org.account(account, region).clientConfig(identity)).putEvents({
        Entries: [{ EventBusName: BUS, Source: 'team', DetailType: 'News', Detail: '{}', ...entry }],
      });
    return { org, put, log: org.hub.events.bus('news').log };
  }

  it("puts the sender's account on the envelope, whatever the detail says", async () => {
    const { org, put, log } = await withBus();
    expect(await put({ Detail: `{"account":"${SHOP}"}` })).toMatchObject({ FailedEntryCount: 0 });
    expect(log).toMatchObject([{ account: PAYMENTS, region: REGION, source: 'team', detail: { account: SHOP } }]);
    expect(org.hub.events.log.filter(({ source }) => source === 'team')).toEqual([]);
  });

  it.each([
    ['an account outside the organization', { account: OUTSIDER }, 'AccessDeniedException'],
    ['a role on another path', { identity: { ...SENDER, path: '/' } }, 'AccessDeniedException'],
    ['a role without the right', { identity: { ...SENDER, policy: [] } }, 'AccessDeniedException'],
    ['a bus that is not there', { EventBusName: `${BUS}-2` }, 'AccessDeniedException'],
    ["a call to another region than the bus's", { region: 'eu-west-1' }, 'ValidationException'],
    ['256 kB', { Detail: JSON.stringify({ text: 'é'.repeat(128 * 1024) }) }, 'ValidationException'],
  ])('refuses %s', async (_what, given, code) => {
    const { put, log } = await withBus();
    await expect(put(given)).rejects.toMatchObject(refusal(code));
    expect(log).toEqual([]);
  });

  it.each([
    [{ Detail: '[' }, 'MalformedDetail'],
    [{ Source: 'aws.ec2' }, 'NotAuthorizedForSourceException'],
    [{ DetailType: undefined }, 'InvalidArgument'],
  ])('fails the entry %j with status 200', async (given, ErrorCode) => {
    const { put, log } = await withBus();
    expect(await put(given)).toMatchObject({ FailedEntryCount: 1, Entries: [{ ErrorCode }] });
    expect(log).toEqual([]);
  });

  it('refuses an account that has left the organization', async () => {
    const { org, put } = await withBus();
    org.removeAccount(PAYMENTS);
    await expect(put()).rejects.toMatchObject(refusal('AccessDeniedException'));
  });
});

describe('Organizations', () => {
  it('lists the direct children of a unit, in pages, with their state', async () => {
    const inner = 'ou-ab12-inner001';
    const ids = Array.from({ length: 25 }, (_, index) => String(700_000_000_000 + index));
    const accounts = { ...Object.fromEntries(ids.map((id) => [id, PROD_UNIT])), [SHOP]: inner };
    const org = await bare({ accounts, units: { [inner]: PROD_UNIT } });
    org.suspendAccount(ids[0]);
    const client = new Organizations(org.hub.clientConfig());
    const pages = [];
    for await (const page of paginateListAccountsForParent({ client }, { ParentId: PROD_UNIT }))
      pages.push(page.Accounts);
    expect(pages.map(({ length }) => length)).toEqual([20, 5]);
    expect(pages.flat()).toMatchObject(ids.map((Id, index) => ({ Id, State: index ? 'ACTIVE' : 'SUSPENDED' })));
    const { OrganizationalUnits } = await client.listOrganizationalUnitsForParent({ ParentId: PROD_UNIT });
    expect(OrganizationalUnits).toMatchObject([{ Id: inner }]);
    await expect(client.listAccountsForParent({ ParentId: 'ou-ab12-nosuch01' })).rejects.toMatchObject(
      refusal('ParentNotFoundException'),
    );
  });

  it('describes itself to any member, and lists only for its administrators', async () => {
    const org = await bare();
    const [member, outsider] = [PAYMENTS, OUTSIDER].map((id) => new Organizations(org.account(id).clientConfig()));
    const { Organization } = await member.describeOrganization({});
    expect(Organization).toMatchObject({ Id: ORGANIZATION.id, MasterAccountId: MANAGEMENT_ACCOUNT });
    await expect(member.listAccountsForParent({ ParentId: ROOT })).rejects.toMatchObject(
      refusal('AccessDeniedException'),
    );
    await expect(outsider.describeOrganization({})).rejects.toMatchObject(refusal('AWSOrganizationsNotInUseException'));
  });
});

describe('AssumeRole', () => {
  async function withRole() {
    const org = await bare();
    const trust = {
      Effect: 'Allow',
      Action: 'sts:AssumeRole',
      Principal: { AWS: `arn:aws:iam::${ACCOUNT}:root` },
      Condition: { ArnLike: { 'aws:PrincipalArn': 'arn:aws:iam::*:role/on-*' } },
    };
    const Properties = {
      RoleName: 'guest',
      AssumeRolePolicyDocument: { Statement: [trust] },
      Policies: [{ PolicyDocument: { Statement: allowing('ec2:DescribeSecurityGroups') } }],
    };
    deployTemplate(org.account(PAYMENTS), { Resources: { Role: { Type: 'AWS::IAM::Role', Properties } } });
    const assume = (identity = ON_CALL, account = ACCOUNT) =>
      new STS(org.account(account).clientConfig(identity)).assumeRole({
        RoleArn: `arn:aws:iam::${PAYMENTS}:role/guest`,
        RoleSessionName: 'visit',
      });
    return { org, assume };
  }

  it("gives credentials of the role's account, with the role's rights", async () => {
    const { org, assume } = await withRole();
    const { id } = org.account(PAYMENTS).seed();
    const credentials = { accessKeyId: (await assume()).Credentials.AccessKeyId, secretAccessKey: 'local' };
    const config = { ...org.hub.clientConfig(), credentials };
    expect((await new STS(config).getCallerIdentity({})).Arn).toBe(`arn:aws:sts::${PAYMENTS}:assumed-role/guest/visit`);
    expect((await new EC2(config).describeSecurityGroups({})).SecurityGroups).toMatchObject([{ GroupId: id }]);
    await expect(new EC2(config).describeVpcs({})).rejects.toMatchObject(refusal('UnauthorizedOperation'));
  });

  it.each([
    ['another role', { ...ON_CALL, name: 'intern' }, ACCOUNT],
    ['a role of that name in another account', ON_CALL, SHOP],
    ['a trusted role without the right', { ...ON_CALL, policy: [] }, ACCOUNT],
  ])('refuses %s', async (_what, identity, account) => {
    const { assume } = await withRole();
    await expect(assume(identity, account)).rejects.toMatchObject(refusal('AccessDenied', 403));
  });

  it('refuses once the stack is gone', async () => {
    const { org, assume } = await withRole();
    destroy(org.account(PAYMENTS), 'Test');
    await expect(assume()).rejects.toMatchObject(refusal('AccessDenied', 403));
  });
});

describe('a template', () => {
  const template = {
    Parameters: { Owner: { AllowedPattern: '\\d{12}' } },
    Conditions: {
      IsOwner: { 'Fn::Equals': [{ Ref: 'Owner' }, { Ref: 'AWS::AccountId' }] },
      IsGuest: { 'Fn::Not': [{ Condition: 'IsOwner' }] },
    },
    Resources: { Bucket: { Type: 'AWS::S3::Bucket', Condition: 'IsGuest' } },
    Outputs: { Name: { Value: { 'Fn::If': ['IsGuest', { Ref: 'Bucket' }, 'none'] } } },
  };

  it('makes only the resources whose condition holds in that account', async () => {
    const org = await bare();
    const made = [org.hub, org.account(PAYMENTS)].map((account) => [
      deployTemplate(account, template, { Owner: ACCOUNT }).outputs.Name,
      account.s3.buckets.size,
    ]);
    expect(made).toEqual([
      ['none', 0],
      ['test-bucket', 1],
    ]);
  });

  it.each([{}, { Owner: '12' }, { Owner: ACCOUNT, Other: '' }])('refuses the parameters %j', async (parameters) => {
    const { hub } = await bare();
    expect(() => deployTemplate(hub, template, parameters)).toThrow(/parameter (Owner|Other)/);
  });
});
