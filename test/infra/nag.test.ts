import { AwsSolutionsChecks } from 'cdk-nag';
import { expect, it } from 'vitest';
import { GuardrailStack } from '../../infra/stack.js';
import { EVERYTHING, newApp } from './synthesize.js';

const WATCHERS = ['GuardRole', 'SweepRole', 'ControlRole', 'ReaderRole'];

// Kept here and not in the construct, which has no business silencing the checks of the app that uses it.
const SUPPRESSIONS = [
  {
    rule: /-S1$/,
    on: ['Snapshots', 'TrailLogs'],
    reason: 'Access logs need a further bucket. Snapshots are versioned, and the trail validates its files.',
  },
  {
    rule: /-SQS3$/,
    on: ['Slack', 'Teams', 'PagerDuty', 'SecurityHub'].map((channel) => `${channel}DeadLetters`),
    reason: 'They are dead-letter queues, which the channels function fills itself.',
  },
  {
    rule: /-L1$/,
    on: ['Guard', 'Sweep', 'Control', 'Reader', 'Ledger', 'Channels'],
    reason: 'The bundles are tested on Node 24, which Lambda supports until April 2028.',
  },
  {
    rule: /-IAM5\[Resource::\*\]$/,
    on: [...WATCHERS, 'LedgerRole'],
    reason: "EC2's Describe actions and DescribeTrails take no resource.",
  },
  {
    rule: /-IAM5\[Resource::<GuardrailSnapshots\w+\.Arn>\/\w+\/\*\]$/,
    on: [...WATCHERS, 'LedgerRole'],
    reason: 'Keys are made from group ids, inside named folders of our own bucket.',
  },
  {
    rule: /-IAM5\[Resource::<GuardrailSnapshots\w+\.Arn>\/channels\/(state\/)?\*\]$/,
    on: ['ChannelsRole', 'ControlRole', 'ReaderRole'],
    reason: "Keys are made from hashes, inside the channels' own folder.",
  },
  {
    rule: /-IAM5\[.*:security-group(-rule)?\/\*\]$/,
    on: ['GuardRole', 'ControlRole'],
    reason: 'Any group of this account and region may need a restore.',
  },
  {
    rule: /-IAM5\[.*:prefix-list\/\*\]$/,
    on: WATCHERS,
    reason: "A rule may name any prefix list: the account's, AWS's or a shared one. The action only reads.",
  },
  {
    rule: /-IAM5\[.*:trail\/\*\]$/,
    on: ['SweepRole', 'ControlRole', 'ReaderRole'],
    reason: "The trail may be an organization's, or at home in another region. Both actions only read.",
  },
];

it.each([
  ['restore', EVERYTHING],
  ['alert', { ...EVERYTHING, mode: 'alert' }],
])('passes cdk-nag in %s mode, with no suppression to spare', (_, settings) => {
  const app = newApp();
  new GuardrailStack(app, 'SgGuardrail', settings);
  const findings = new AwsSolutionsChecks(app)
    .validateScope(app)
    .violations.flatMap(({ ruleName, violatingResources }) =>
      violatingResources.map(({ constructPath }) => ({ ruleName, part: constructPath.split('/')[2] })),
    );
  const covers = ({ rule, on }, { ruleName, part }) => rule.test(ruleName) && on.includes(part);

  expect(findings.filter((finding) => !SUPPRESSIONS.some((each) => covers(each, finding)))).toEqual([]);
  expect(SUPPRESSIONS.filter((each) => !findings.some((finding) => covers(each, finding)))).toEqual([]);
});
