import { describe, expect, it } from 'vitest';
import { isAboutChannel, readNews } from '../../core/channels/news.js';
import { CHANNELS, partName } from '../../core/policy/routes.js';
import { alarm } from '../channels/news.js';
import { actionsOf, EVERYTHING, resource, statementsOf, templateFor } from './synthesize.js';

const full = templateFor(EVERYTHING);
const idsOf = (template) => Object.keys(template.toJSON().Resources);
const alarmsOf = (template) =>
  Object.values(template.findResources('AWS::CloudWatch::Alarm')).map(({ Properties }) => Properties);

it('an install pays only for the channels that it has', () => {
  const parts = /Channels|Slack|Teams|PagerDuty|SecurityHub/;
  const partsOf = (settings) => new Set(idsOf(templateFor(settings)).flatMap((id) => parts.exec(id) ?? []));
  expect(partsOf({ email: 'oncall@example.com' })).toEqual(new Set());
  expect(partsOf({ teamsWebhookSecret: 'teams' })).toEqual(new Set(['Channels', 'Teams']));
});

describe("the channels function's role", () => {
  it('is the only one that reads secrets, and only those that the settings name', () => {
    const reads = (role) => statementsOf(full, role).filter(({ Action }) => String(Action).includes('secretsmanager'));
    expect(['Guard', 'Sweep', 'Control'].flatMap(reads)).toEqual([]);
    expect(JSON.stringify(reads('Channels')).match(/secret:[^"]+/g)).toEqual(
      ['guardrail/slack', 'guardrail/teams', 'payments/pagerduty'].map((name) => `secret:${name}-??????`),
    );
  });

  it('can touch no group, publish no alert, and open no object outside its own folder', () => {
    expect(new Set(actionsOf(full, 'Channels').map((action) => action.split(':')[0]))).toEqual(
      new Set(['s3', 'secretsmanager', 'securityhub', 'sqs', 'logs']),
    );
    const onObjects = statementsOf(full, 'Channels').filter(({ Action }) => /s3:\w+Object/.test(Action));
    expect(JSON.stringify(onObjects).match(/"\/[^"]*"/g)).toEqual(['"/channels/*"']);
  });

  it("keeps within IAM's limits with as many routes as there may be", () => {
    const routes = Array.from({ length: 50 }, (_, n) => ({
      match: { tags: { team: `team-${n}` } },
      ...Object.fromEntries(
        ['slackWebhookSecret', 'teamsWebhookSecret', 'pagerDutySecret'].map((key) => [
          key,
          `platform/team-${n}/${key}`,
        ]),
      ),
    }));
    const { Resources } = templateFor({ routes }).toJSON();
    const policies = Object.entries(Resources).filter(([id]) => /ChannelsRole.*Policy/.test(id));
    const resolved = (value) =>
      JSON.stringify(
        value,
        (_, each) => each?.['Fn::Join']?.[1].join('') ?? (each?.Ref ? 'ap-southeast-2' : each),
      ).replaceAll('[object Object]', 'ap-southeast-2');
    for (const [, { Type, Properties }] of policies) {
      expect(resolved(Properties.PolicyDocument).length).toBeLessThan(Type === 'AWS::IAM::Policy' ? 10_240 : 6144);
    }
    expect(policies.length - 1).toBeLessThanOrEqual(10);
    expect(JSON.stringify(policies).match(/secret:/g)).toHaveLength(150);
  });
});

describe('an alarm', () => {
  const newsOf = ({ AlarmName }) => {
    const Message = alarm({ AlarmName });
    return readNews({ Message, MessageId: '', TopicArn: '', Timestamp: '' }, 'SgGuardrail');
  };

  it('sees what SNS or Lambda could not hand to the function', () => {
    const { arn } = resource(full, 'AWS::SQS::Queue', 'DeadLetters');
    expect([
      resource(full, 'AWS::Lambda::Function', 'Channels').DeadLetterConfig.TargetArn,
      resource(full, 'AWS::SNS::Subscription', 'ChannelsSubscription').RedrivePolicy.deadLetterTargetArn,
      resource(full, 'AWS::SQS::Queue', 'ChannelsQueue').RedrivePolicy.deadLetterTargetArn,
    ]).toEqual([arn, arn, arn]);
  });

  it.each(Object.keys(CHANNELS))(
    'sees what %s did not take, and the function knows that alarm by its name',
    (channel) => {
      const about = alarmsOf(full).filter((each) => isAboutChannel(newsOf(each), channel));
      expect(about).toHaveLength(1);
      expect(JSON.stringify(about[0].Dimensions)).toContain(
        resource(full, 'AWS::SQS::Queue', partName(channel, 'DeadLetters')).id,
      );
    },
  );

  it('pages, and says when it has cleared, in an install with PagerDuty', () => {
    for (const each of alarmsOf(full)) {
      expect(newsOf(each).word, each.AlarmName).toMatchObject({ state: 'open', severity: 'critical' });
      expect(each.OKActions).toEqual(each.AlarmActions);
    }
  });
});
