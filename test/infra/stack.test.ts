import { describe, expect, it } from 'vitest';
import { actionsOf, EVERYTHING, ec2Writes, resource, statementsOf, templateFor } from './synthesize.js';

const plain = templateFor({});
const full = templateFor(EVERYTHING);
const trial = templateFor({ mode: 'alert', dashboard: false, existingBucket: 'earlier-install', sweepMinutes: 1440 });

const queue = resource(plain, 'AWS::SQS::Queue', 'Queue');
const deadLetters = resource(plain, 'AWS::SQS::Queue', 'DeadLetters');
const rule = (name) => resource(plain, 'AWS::Events::Rule', name);

describe('the bucket', () => {
  const bucket = resource(plain, 'AWS::S3::Bucket', 'Snapshots');

  it('keeps its logical id and has no name, so that no upgrade or setting replaces it', () => {
    expect(bucket.id).toBe('GuardrailSnapshotsFFEB8A48');
    expect(resource(full, 'AWS::S3::Bucket', 'Snapshots').id).toBe(bucket.id);
    expect(bucket.BucketName).toBeUndefined();
  });

  it('is private, versioned and encrypted, and outlives the stack with its policy', () => {
    expect(bucket).toMatchObject({
      DeletionPolicy: 'Retain',
      UpdateReplacePolicy: 'Retain',
      VersioningConfiguration: { Status: 'Enabled' },
      PublicAccessBlockConfiguration: { BlockPublicPolicy: true, BlockPublicAcls: true },
      BucketEncryption: {
        ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: 'AES256' } }],
      },
    });
    expect(resource(plain, 'AWS::S3::BucketPolicy', 'SnapshotsPolicy').DeletionPolicy).toBe('Retain');
  });

  it('expires snapshots, notices and old versions, and never a record', () => {
    const rules = bucket.LifecycleConfiguration.Rules;
    expect(rules.filter((each) => each.ExpirationInDays).map((each) => [each.Prefix, each.ExpirationInDays])).toEqual([
      ['snapshots/', 400],
      ['incidents/', 400],
      ['ledger/', 400],
      ['notices/', 400],
      ['channels/messages/', 14],
    ]);
    expect(rules.find((each) => !each.Prefix).NoncurrentVersionExpiration).toEqual({ NoncurrentDays: 30 });
  });

  it("is not created when an earlier install's is reused", () => {
    trial.resourceCountIs('AWS::S3::Bucket', 0);
    trial.hasOutput('SnapshotBucketName', { Value: 'earlier-install' });
  });
});

describe('the way from a call to the guard', () => {
  it("takes this account's calls on groups, whether they failed or not", () => {
    const { EventPattern, Targets } = rule('Calls');
    expect(EventPattern.account).toEqual([{ Ref: 'AWS::AccountId' }]);
    expect(Object.keys(EventPattern.detail).sort()).toEqual(['eventName', 'eventSource']);
    expect(EventPattern.detail.eventName).toHaveLength(9);
    const queues = [queue, resource(plain, 'AWS::SQS::Queue', 'LedgerQueue')];
    expect(Targets).toEqual(
      queues.map(({ arn }, n) => ({ Id: `Target${n}`, Arn: arn, DeadLetterConfig: { Arn: deadLetters.arn } })),
    );
  });

  it('has no delay, no batching window and no limit on concurrency', () => {
    expect(queue.DelaySeconds).toBeUndefined();
    expect(resource(plain, 'AWS::Lambda::EventSourceMapping', 'GuardQueue').Properties).toEqual({
      EventSourceArn: queue.arn,
      FunctionName: resource(plain, 'AWS::Lambda::Function', 'Guard').ref,
      BatchSize: 10,
      FunctionResponseTypes: ['ReportBatchItemFailures'],
    });
    expect(JSON.stringify(full)).not.toContain('ReservedConcurrentExecutions');
  });

  it('lets the guard queue its own reminders without Lambda stopping it', () => {
    expect(resource(plain, 'AWS::Lambda::Function', 'Guard')).toMatchObject({ RecursiveLoop: 'Allow', Timeout: 30 });
    expect(queue).toMatchObject({ VisibilityTimeout: 60, RedrivePolicy: { maxReceiveCount: 20 } });
  });

  it('admits only our own rules to the queues', () => {
    const allowed = (name) =>
      resource(plain, 'AWS::SQS::QueuePolicy', name)
        .PolicyDocument.Statement.filter(({ Effect }) => Effect === 'Allow')
        .map(({ Condition }) => Condition.ArnEquals['aws:SourceArn']);
    expect(allowed('QueuePolicy')).toEqual([[rule('Calls').arn]]);
    expect(allowed('LedgerQueuePolicy')).toEqual([[rule('Calls').arn]]);
    expect(allowed('DeadLettersPolicy')).toEqual([['Calls', 'Schedule', 'Deployed'].map((name) => rule(name).arn)]);
  });

  it("is under SQS's own encryption, never under an AWS managed key, which AWS's services cannot use", () => {
    full.resourcePropertiesCountIs('AWS::SQS::Queue', { SqsManagedSseEnabled: true }, 8);
    expect(JSON.stringify(full)).not.toMatch(/KmsMasterKeyId|alias\/aws/);
  });
});

describe('sweeps', () => {
  it('start when this stack is deployed, with no custom resource to fail', () => {
    expect(rule('Deployed').EventPattern).toEqual({
      source: ['aws.cloudformation'],
      'detail-type': ['CloudFormation Stack Status Change'],
      detail: {
        'stack-id': [{ Ref: 'AWS::StackId' }],
        'status-details': { status: ['CREATE_COMPLETE', 'UPDATE_COMPLETE'] },
      },
    });
    expect(JSON.stringify(full)).not.toMatch(/Custom::|CustomResource/);
  });

  it('repeat every sweepMinutes', () => {
    expect(rule('Schedule').ScheduleExpression).toBe('rate(15 minutes)');
    expect(resource(trial, 'AWS::Events::Rule', 'Schedule').ScheduleExpression).toBe('rate(1 day)');
  });
});

describe('the roles', () => {
  it('give the guard no right to change a group in alert mode, while an operator still can', () => {
    expect(ec2Writes(trial, 'Guard')).toEqual([]);
    expect(ec2Writes(trial, 'Control')).toEqual(ec2Writes(plain, 'Guard'));
    expect(ec2Writes(plain, 'Guard')).toContain('ec2:AuthorizeSecurityGroupIngress');
  });

  it('never let the sweep change a group, nor the guard delete an object', () => {
    expect(ec2Writes(plain, 'Sweep')).toEqual([]);
    expect(actionsOf(plain, 'Guard')).not.toContain('s3:DeleteObject');
  });

  it("let all three look inside prefix lists, and the guard not list the topic's subscriptions", () => {
    const holders = (action) => ['Guard', 'Sweep', 'Control'].filter((role) => actionsOf(trial, role).includes(action));
    expect(holders('ec2:GetManagedPrefixListEntries')).toEqual(['Guard', 'Sweep', 'Control']);
    expect(holders('sns:ListSubscriptionsByTopic')).toEqual(['Sweep', 'Control']);
  });

  it('allow tags only on a rule that is being added', () => {
    const tagging = statementsOf(plain, 'Guard').find(({ Action }) => Action === 'ec2:CreateTags');
    expect(tagging.Condition.StringEquals['ec2:CreateAction']).toEqual([
      'AuthorizeSecurityGroupIngress',
      'AuthorizeSecurityGroupEgress',
    ]);
  });

  it('let nobody delete a snapshot or an alert', () => {
    for (const role of ['Sweep', 'Control']) {
      const deleting = statementsOf(plain, role).filter(({ Action }) => /Delete/.test(String(Action)));
      expect(deleting.flatMap(({ Resource }) => Resource).map((arn) => arn['Fn::Join'][1].at(-1))).toEqual([
        '/groups/*',
        '/notices/*',
      ]);
    }
  });

  it('let only the ledger function write the ledger, and that write nothing else', () => {
    const writes = (role) =>
      statementsOf(full, role)
        .filter(({ Action }) => /s3:(Put|Delete)/.test(String(Action)))
        .flatMap(({ Resource }) => Resource)
        .map((arn) => arn['Fn::Join'][1].at(-1));
    expect(writes('Ledger')).toEqual(['/ledger/*']);
    expect(['Guard', 'Sweep', 'Control', 'Reader', 'Channels'].flatMap(writes)).not.toContain('/ledger/*');
  });

  it('have no wildcard action and no managed policy', () => {
    expect(
      ['Guard', 'Sweep', 'Control', 'Reader', 'Ledger', 'Channels'].flatMap((role) => actionsOf(full, role)).join(),
    ).not.toContain('*');
    expect(JSON.stringify(full)).not.toContain('ManagedPolicyArns');
  });
});

describe('the refusal of other writers', () => {
  /** Every Deny but the one of plain HTTP, by the name of its policy. */
  const denials = (template) =>
    Object.entries(template.toJSON().Resources).flatMap(([id, { Properties }]) =>
      (Properties?.PolicyDocument?.Statement ?? [])
        .filter(({ Effect, Condition }) => Effect === 'Deny' && !Condition.Bool['aws:SecureTransport'])
        .map((statement) => ({ on: id.replace(/^Guardrail|Policy\w{8}$/g, ''), ...statement })),
    );

  it("names writes alone, so that it cannot lock CloudFormation out, and spares dead letters and the trail's bucket", () => {
    expect(denials(full).map(({ on, Action }) => [on, Action])).toEqual([
      ['Snapshots', ['s3:PutObject', 's3:DeleteObject*']],
      ['Alerts', 'sns:Publish'],
      ['Queue', 'sqs:SendMessage'],
      ['LedgerQueue', 'sqs:SendMessage'],
      ['ChannelsQueue', 'sqs:SendMessage'],
    ]);
  });

  it("spares AWS's services and the roles that write, and on the bucket any later install's", () => {
    const roles = ['Guard', 'Sweep', 'Control'].map((name) => resource(full, 'AWS::IAM::Role', `${name}Role`));
    expect(roles.map(({ Path, RoleName }) => [Path, RoleName])).toEqual(Array(3).fill(['/sg-guardrail/', undefined]));
    const path = {
      'Fn::Join': [
        '',
        ['arn:', { Ref: 'AWS::Partition' }, ':iam::', { Ref: 'AWS::AccountId' }, ':role/sg-guardrail/*'],
      ],
    };
    const sparing = (...arns) => ({
      Bool: { 'aws:PrincipalIsAWSService': 'false' },
      ArnNotLike: { 'aws:PrincipalArn': arns },
    });
    const [three, channels] = [roles.map(({ arn }) => arn), resource(full, 'AWS::IAM::Role', 'ChannelsRole').arn];
    expect(denials(full).map(({ Condition }) => Condition)).toEqual([
      sparing(path, ...three, resource(full, 'AWS::IAM::Role', 'LedgerRole').arn, channels),
      sparing(...three),
      sparing(...three),
      sparing(...three),
      sparing(channels),
    ]);
  });

  it('adds no policy to an existing bucket', () => {
    trial.resourceCountIs('AWS::S3::BucketPolicy', 0);
    expect(denials(trial).map(({ on }) => on)).toEqual(['Alerts', 'Queue', 'LedgerQueue']);
  });
});

describe('alarms', () => {
  const topic = resource(full, 'AWS::SNS::Topic', 'Alerts');

  it('all go to the topic, whose policy admits them, and say what to do', () => {
    const alarms = Object.values(full.findResources('AWS::CloudWatch::Alarm')).map((alarm) => alarm.Properties);
    expect(alarms).toHaveLength(7);
    for (const alarm of alarms) {
      expect(alarm.AlarmActions).toEqual([topic.ref]);
      expect(JSON.stringify(alarm.AlarmDescription)).toMatch(
        /function's log|To see the channel's answer: aws lambda invoke/,
      );
    }
    expect(resource(full, 'AWS::SNS::TopicPolicy', 'AlertsPolicy').PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
    );
  });

  it('take no delayed reminder for a stuck queue', () => {
    expect(resource(plain, 'AWS::CloudWatch::Alarm', 'QueueAgeAlarm').Threshold).toBeGreaterThan(900);
  });

  it('go off when three sweeps in a row say nothing', () => {
    expect(resource(plain, 'AWS::CloudWatch::Alarm', 'MissingSweepAlarm')).toMatchObject({
      Namespace: 'SgGuardrail',
      MetricName: 'Sweeps',
      Dimensions: [{ Name: 'service', Value: 'SgGuardrail' }],
      Period: 900,
      EvaluationPeriods: 3,
      TreatMissingData: 'breaching',
    });
  });
});

it('refuses plain HTTP on every bucket, queue and topic', () => {
  for (const type of ['AWS::S3::Bucket', 'AWS::SQS::Queue', 'AWS::SNS::Topic']) {
    const refusing = Object.values(full.findResources(`${type}Policy`)).filter(({ Properties }) =>
      Properties.PolicyDocument.Statement.some(
        (each) => each.Effect === 'Deny' && each.Condition.Bool['aws:SecureTransport'] === 'false',
      ),
    );
    expect(refusing).toHaveLength(Object.keys(full.findResources(type)).length);
  }
});

it('runs every function on Node 24 and arm64, with logs that expire', () => {
  full.resourcePropertiesCountIs('AWS::Lambda::Function', { Runtime: 'nodejs24.x', Architectures: ['arm64'] }, 6);
  full.resourcePropertiesCountIs('AWS::Logs::LogGroup', { RetentionInDays: 90 }, 6);
});

it('creates what costs money only when the settings ask for it', () => {
  const types = [
    'CloudTrail::Trail',
    'CloudWatch::Dashboard',
    'Lambda::EventSourceMapping',
    'KMS::Key',
    'SNS::Subscription',
  ];
  const counts = (template) => types.map((type) => Object.keys(template.findResources(`AWS::${type}`)).length);
  expect(counts(trial)).toEqual([0, 0, 2, 0, 0]);
  expect(counts(plain)).toEqual([0, 1, 2, 0, 0]);
  expect(counts(full)).toEqual([1, 1, 3, 0, 3]);
  full.hasResourceProperties('AWS::CloudTrail::Trail', {
    IsLogging: true,
    EventSelectors: [{ IncludeManagementEvents: true, ReadWriteType: 'WriteOnly' }],
  });
});
