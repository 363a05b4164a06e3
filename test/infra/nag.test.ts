import { Stack } from 'aws-cdk-lib';
import { CfnInclude } from 'aws-cdk-lib/cloudformation-include';
import { AwsSolutionsChecks } from 'cdk-nag';
import { expect, it } from 'vitest';
import { parseSettings } from '../../infra/parse-settings.js';
import { renderInstall } from '../../infra/render.js';
import { GuardrailStack } from '../../infra/stack.js';
import { organizationApp, rendered } from './organization-templates.js';
import { EVERYTHING, newApp, templateFiles } from './synthesize.js';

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

const BUCKET_DEPLOYMENT = 'Custom::CDKBucketDeployment';

const ORGANIZATION_SUPPRESSIONS = [
  {
    rule: /-S1$/,
    on: ['State', 'Code'],
    reason: 'Access logs need a further bucket. Only deploys and the hub write here.',
  },
  { rule: /-L1$/, on: ['Forward', 'Hub', 'Overview'], reason: 'The bundles are tested on Node 24.' },
  {
    rule: /-IAM5\[Resource::\*\]$/,
    on: ['OperatorRole', 'HubRole'],
    reason: "EC2's Describe actions take no resource, and the hub lists units whose ids nobody has given.",
  },
  {
    rule: /-IAM5\[Resource::<GuardrailState\w+\.Arn>\/[\w/]+\/\*\]$/,
    on: ['HubRole', 'OverviewRole', 'ChannelsRole'],
    reason: "Keys are made from accounts and incidents, inside named folders of the hub's own bucket.",
  },
  {
    rule: /-(IAM4|IAM5|L1)\b/,
    on: [BUCKET_DEPLOYMENT],
    reason: "The CDK's own function, which copies from its asset bucket to the code bucket during a deploy.",
  },
];

function findingsIn(app, partOf) {
  return new AwsSolutionsChecks(app)
    .validateScope(app)
    .violations.flatMap(({ ruleName, violatingResources }) =>
      violatingResources.map(({ constructPath }) => ({ ruleName, part: partOf(constructPath.split('/')) })),
    );
}

const covers = ({ rule, on }, { ruleName, part }) => rule.test(ruleName) && on.includes(part);
const uncovered = (findings, suppressions) =>
  findings.filter((finding) => !suppressions.some((each) => covers(each, finding)));
const spare = (findings, suppressions) =>
  suppressions.filter((each) => !findings.some((finding) => covers(each, finding)));

it.each([
  ['restore', EVERYTHING],
  ['alert', { ...EVERYTHING, mode: 'alert' }],
])('passes cdk-nag in %s mode, with no suppression to spare', (_, settings) => {
  const app = newApp();
  new GuardrailStack(app, 'SgGuardrail', settings);
  const findings = findingsIn(app, (path) => path[2]);
  expect(uncovered(findings, SUPPRESSIONS)).toEqual([]);
  expect(spare(findings, SUPPRESSIONS)).toEqual([]);
});

it("passes cdk-nag in an organization's stacks and in every rendered template, with no suppression to spare", () => {
  const included = newApp();
  const single = renderInstall(parseSettings(EVERYTHING)).templates;
  for (const [name, templateFile] of templateFiles({
    ...rendered.templates,
    install: single.install,
    'own-code': single.code,
  })) {
    new CfnInclude(new Stack(included, name), 'Template', { templateFile });
  }
  const findings = [
    ...findingsIn(included, (path) => path[2].replace(/^Guardrail|(DefaultPolicy)?[0-9A-F]{8}$/g, '')),
    ...findingsIn(organizationApp(), ([, , top, part]) =>
      top === 'Guardrail' ? part : top.replace(/[0-9A-F]{32}.*/, ''),
    ),
  ];
  expect(uncovered(findings, [...SUPPRESSIONS, ...ORGANIZATION_SUPPRESSIONS])).toEqual([]);
  expect(spare(findings, ORGANIZATION_SUPPRESSIONS)).toEqual([]);
});
