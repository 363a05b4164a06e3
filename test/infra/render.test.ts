import { Template } from 'aws-cdk-lib/assertions';
import { unzipSync } from 'fflate';
import { describe, expect, it, vi } from 'vitest';
import { parseSettings } from '../../infra/parse-settings.js';
import { codeBucketFiles, renderInstall } from '../../infra/render.js';
import { memberReusing, ORGANIZATION, PROD, rendered, renderedTemplate, TEST } from './organization-templates.js';
import { actionsOf, EVERYTHING, ec2Writes, modesIn, resource, statementsOf, templateFor } from './synthesize.js';

const lambda = (template, name) => resource(template, 'AWS::Lambda::Function', name);
const propertiesOf = (template, type) => Object.values(template.findResources(type)).map((each) => each.Properties);
const settingsOf = (template, name) =>
  JSON.parse(Buffer.from(unzipSync(rendered.zips[lambda(template, name).Code.S3Key])['settings.json']).toString());

describe('a rendered install', () => {
  const { templates, zips } = renderInstall(parseSettings(EVERYTHING));

  it("is the CDK's own stack, but for where its code lies and the bootstrap", () => {
    const withoutCode = (template) =>
      JSON.parse(JSON.stringify(template, (key, value) => (key === 'Code' ? undefined : value)));
    const { Parameters, Rules, ...own } = templateFor(EVERYTHING).toJSON();
    expect(withoutCode(templates.install)).toEqual(withoutCode(own));
  });

  it('has a zip that Lambda can read for each function', () => {
    const keys = propertiesOf(Template.fromJSON(templates.install), 'AWS::Lambda::Function').map(
      ({ Code }) => Code.S3Key,
    );
    expect(keys).toEqual(Object.keys(zips));
    expect(keys.map((key) => key.replace(/-[0-9a-f]{16}\.zip$/, '')).join()).toBe(
      'guard,sweep,control,reader,channels,ledger',
    );
    for (const zip of Object.values(zips)) expect(modesIn(Buffer.from(zip))).toEqual([0o644, 0o644]);
  });

  it('is the same in another time zone, and inside an app that has a context of its own', () => {
    const context = JSON.stringify({ '@aws-cdk/core:permissionsBoundary': { name: 'only-in-this-account' } });
    vi.stubEnv('TZ', 'Pacific/Auckland');
    vi.stubEnv('CDK_CONTEXT_JSON', context);
    const again = renderInstall(parseSettings(EVERYTHING));
    expect(again.templates).toEqual(templates);
    expect(Buffer.concat(Object.values(again.zips)).equals(Buffer.concat(Object.values(zips)))).toBe(true);
    expect(process.env.CDK_CONTEXT_JSON).toBe(context);
  });

  it('lets no other account read its code', () => {
    expect(JSON.stringify(templates.code)).not.toContain('"Allow"');
  });
});

describe('a member', () => {
  const member = renderedTemplate(`member-${TEST}`);
  const trial = renderedTemplate(`member-${PROD}`);

  it("has its unit's mode, in its rights and in its settings", () => {
    expect([settingsOf(trial, 'Guard').mode, settingsOf(member, 'Guard').mode]).toEqual(['alert', 'restore']);
    expect(ec2Writes(trial, 'Guard')).toEqual([]);
    expect(ec2Writes(member, 'Guard')).toContain('ec2:AuthorizeSecurityGroupIngress');
  });

  it("needs only the hub's account, and knows of no address and no secret", () => {
    expect(Object.keys(member.toJSON().Parameters)).toEqual(['HubAccount']);
    expect(JSON.stringify([member, settingsOf(member, 'Channels')])).not.toMatch(
      /example\.com|guardrail\/slack|payments\/pagerduty|secretsmanager|cdk-/,
    );
    expect(lambda(member, 'Guard').Code.S3Bucket).toEqual({
      'Fn::Join': ['', ['sg-guardrail-code-', { Ref: 'HubAccount' }, '-', { Ref: 'AWS::Region' }]],
    });
  });

  it("has no metrics and no dashboard, and tells of each alarm's end", () => {
    const variables = propertiesOf(member, 'AWS::Lambda::Function').map(({ Environment }) => Environment.Variables);
    expect(variables.map(({ METRICS }) => METRICS)).toEqual(Array(7).fill('off'));
    member.resourceCountIs('AWS::CloudWatch::Dashboard', 0);
    expect(
      propertiesOf(member, 'AWS::CloudWatch::Alarm').map(({ AlarmName, OKActions }) => [AlarmName, OKActions.length]),
    ).toEqual([
      ['SgGuardrail-DeadLettersAlarm', 1],
      ['SgGuardrail-QueueAgeAlarm', 1],
      ['SgGuardrail-SecurityHubDeliveryAlarm', 1],
    ]);
  });

  it('forwards its topic and the end of each sweep, and keeps what the hub did not take', () => {
    const forward = lambda(member, 'Forward');
    const backlog = resource(member, 'AWS::SQS::Queue', 'HubBacklog');
    expect(resource(member, 'AWS::SNS::Subscription', 'ForwardSubscription')).toMatchObject({
      Endpoint: forward.arn,
      RedrivePolicy: { deadLetterTargetArn: backlog.arn },
    });
    expect(propertiesOf(member, 'AWS::Lambda::EventInvokeConfig')).toMatchObject([
      { FunctionName: lambda(member, 'Sweep').ref, DestinationConfig: { OnSuccess: { Destination: forward.arn } } },
    ]);
    expect(statementsOf(member, 'Sweep')).toContainEqual({
      Effect: 'Allow',
      Action: 'lambda:InvokeFunction',
      Resource: forward.arn,
    });
    expect(forward).toMatchObject({
      DeadLetterConfig: { TargetArn: backlog.arn },
      Environment: { Variables: { HUB_REGION: 'us-east-1', HUB_BACKLOG_URL: backlog.ref } },
    });
    expect(resource(member, 'AWS::IAM::Role', 'ForwardRole').Path).toBe('/sg-guardrail/');
    expect(actionsOf(member, 'Forward').filter((action) => !/^(sqs|logs):/.test(action))).toEqual([
      'events:PutEvents',
      'lambda:InvokeFunction',
    ]);
  });

  it('lets operators, and nobody else of the hub, invoke the control function and look groups up', () => {
    const [trust, ...others] = resource(member, 'AWS::IAM::Role', 'OperatorRole').AssumeRolePolicyDocument.Statement;
    expect(others).toEqual([]);
    expect(trust.Principal.AWS['Fn::Join'][1].slice(-2)).toEqual([{ Ref: 'HubAccount' }, ':root']);
    expect(trust.Condition).toEqual({ ArnLike: { 'aws:PrincipalArn': ORGANIZATION.operators } });
    expect(statementsOf(member, 'Operator').map(({ Action, Resource }) => [Action, Resource])).toEqual([
      ['lambda:InvokeFunction', lambda(member, 'Control').arn],
      ['ec2:DescribeSecurityGroups', '*'],
    ]);
  });
});

describe('a member with 150 existing buckets', () => {
  const { template, existingBuckets } = memberReusing(150);

  function evaluate(value, place) {
    if (typeof value === 'string') return value;
    const [[name, args]] = Object.entries(value);
    const of = (each) => evaluate(each, place);
    return {
      Ref: () => place[args] ?? 'its own',
      Condition: () => of(template.Conditions[args]),
      'Fn::Equals': () => of(args[0]) === of(args[1]),
      'Fn::And': () => args.every(of),
      'Fn::Or': () => args.some(of),
      'Fn::Not': () => !of(args[0]),
      'Fn::If': () => of(args[of({ Condition: args[0] }) ? 1 : 2]),
      'Fn::Join': () => args[1].map(of).join(args[0]),
    }[name]();
  }

  it.each([
    ['111111111149', 'eu-west-1', existingBuckets[149].bucket],
    ['111111111149', 'us-east-1', 'its own'],
    ['222222222222', 'eu-west-1', 'its own'],
  ])('in %s, %s uses the right one, and creates one only if it has none', (account, region, bucket) => {
    const place = { 'AWS::AccountId': account, 'AWS::Region': region };
    const created = Object.entries(template.Resources).filter(
      ([id, { Condition }]) => id.includes('Snapshots') && evaluate({ Condition }, place),
    );
    expect(created).toHaveLength(bucket === 'its own' ? 2 : 0);
    expect(evaluate(template.Outputs.SnapshotBucketName.Value, place)).toBe(bucket);
  });

  it("stays under CloudFormation's limits", () => {
    const [file] = Object.values(codeBucketFiles({ templates: { 'member-large': template }, zips: {} }));
    expect(file.length).toBeLessThan(1_000_000);
    expect(Object.keys(template.Conditions).length).toBeLessThanOrEqual(200);
    const operands = (value) =>
      typeof value === 'string'
        ? []
        : Object.entries(value).flatMap(([key, each]) => [
            ...(key === 'Fn::Or' ? [each.length] : []),
            ...operands(each),
          ]);
    expect(operands(template.Conditions).filter((count) => count < 2 || count > 10)).toEqual([]);
  });
});

describe('the hub', () => {
  const hub = renderedTemplate('hub');

  it("takes events only from the guardrail's roles in the organization, and queues them whole", () => {
    const [{ Statement }] = propertiesOf(hub, 'AWS::Events::EventBusPolicy');
    expect(Statement).toMatchObject({
      Action: 'events:PutEvents',
      Condition: {
        StringEquals: { 'aws:PrincipalOrgID': ORGANIZATION.id },
        ArnLike: {
          'aws:PrincipalArn': { 'Fn::Join': ['', ['arn:', { Ref: 'AWS::Partition' }, ':iam::*:role/sg-guardrail/*']] },
        },
      },
    });
    const [queue, dead] = ['Queue', 'DeadLetters'].map((name) => resource(hub, 'AWS::SQS::Queue', name).arn);
    const rule = resource(hub, 'AWS::Events::Rule', 'Members');
    const bus = resource(hub, 'AWS::Events::EventBus', 'Bus');
    expect(rule).toMatchObject({ EventBusName: bus.Name, DependsOn: expect.arrayContaining([bus.id]) });
    expect(rule.Targets).toEqual([{ Id: 'Target0', Arn: queue, DeadLetterConfig: { Arn: dead } }]);
  });

  it('has no right in a member or in EC2, and an overview that writes only its log', () => {
    expect(['Hub', 'Overview', 'Channels'].flatMap((role) => actionsOf(hub, role)).join()).not.toMatch(
      /sts:|ec2:|lambda:|securityhub:/,
    );
    expect(actionsOf(hub, 'Overview').filter((action) => !action.startsWith('logs:'))).toEqual([
      's3:ListBucket',
      's3:GetObject',
      'sns:ListSubscriptionsByTopic',
      'sqs:GetQueueAttributes',
    ]);
    expect(statementsOf(hub, 'Overview')).toContainEqual({
      Effect: 'Allow',
      Action: 'sqs:GetQueueAttributes',
      Resource: resource(hub, 'AWS::SQS::Queue', 'DeadLetters').arn,
    });
  });

  it('refuses other writers, and keeps its bucket', () => {
    const guarded = Object.entries(hub.toJSON().Resources).filter(([, body]) =>
      JSON.stringify(body).includes('NobodyElseWrites'),
    );
    expect(guarded.map(([id]) => id.replace(/^Guardrail|Policy\w{8}$/g, ''))).toEqual([
      'State',
      'Alerts',
      'Queue',
      'ChannelsQueue',
    ]);
    expect(resource(hub, 'AWS::S3::Bucket', 'State')).toMatchObject({
      id: 'GuardrailState9E0D084D',
      DeletionPolicy: 'Retain',
    });
  });

  it('is not taken for an install by the command line, and its alarms name no control function', () => {
    expect(Object.keys(hub.findOutputs('*'))).toEqual([
      'OverviewFunctionName',
      'AlertTopicArn',
      'HubBucketName',
      'EventBusArn',
    ]);
    const descriptions = JSON.stringify(propertiesOf(hub, 'AWS::CloudWatch::Alarm'));
    expect(descriptions).toContain('--function-name SgGuardrailHub-overview');
    expect(descriptions).not.toContain('-control');
  });
});

describe('the rollout', () => {
  const stackSets = propertiesOf(renderedTemplate('rollout'), 'AWS::CloudFormation::StackSet');

  it("gives new accounts their unit's template, with no override that automatic deployment would ignore", () => {
    const files = codeBucketFiles(rendered);
    expect(stackSets).toHaveLength(2);
    for (const [index, unit] of [PROD, TEST].entries()) {
      const { TemplateURL, StackInstancesGroup, AutoDeployment } = stackSets[index];
      const key = TemplateURL['Fn::Join'][1].at(-1).slice(1);
      expect(JSON.parse(files[key].toString())).toEqual(rendered.templates[`member-${unit}`]);
      expect(AutoDeployment).toEqual({ Enabled: true, RetainStacksOnAccountRemoval: false });
      expect(StackInstancesGroup).toEqual([
        {
          Regions: ORGANIZATION.regions,
          DeploymentTargets: {
            OrganizationalUnitIds: [unit],
            AccountFilterType: 'DIFFERENCE',
            Accounts: ['999999999999'],
          },
        },
      ]);
    }
  });

  it('takes many accounts at once, and carries on past one that fails in a unit of any size', () => {
    const { OperationPreferences: preferences, CallAs } = stackSets[0];
    expect(CallAs).toBe('DELEGATED_ADMIN');
    expect(preferences).toMatchObject({ RegionConcurrencyType: 'PARALLEL', ConcurrencyMode: 'SOFT_FAILURE_TOLERANCE' });
    expect(preferences.MaxConcurrentCount).toBeGreaterThanOrEqual(20);
    expect(preferences.FailureToleranceCount).toBeGreaterThan(0);
  });

  it('has a code bucket that only the organization may read, and that a reinstall does not meet', () => {
    const code = renderedTemplate('code');
    const [{ PolicyDocument }] = propertiesOf(code, 'AWS::S3::BucketPolicy');
    expect(PolicyDocument.Statement.filter(({ Effect }) => Effect === 'Allow')).toMatchObject([
      { Action: 's3:GetObject', Condition: { StringEquals: { 'aws:PrincipalOrgID': ORGANIZATION.id } } },
    ]);
    code.hasResource('AWS::S3::Bucket', { DeletionPolicy: 'Delete' });
  });
});
