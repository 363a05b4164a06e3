import { Duration, Stack } from 'aws-cdk-lib';
import { AccountPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { FORWARD_FUNCTION, HUB_BUS, operatorRoleName } from '../../core/hub-names.js';
import { WRITER_PATH } from '../../core/own-roles.js';
import type { Organization } from '../../core/policy/organization.js';
import type { ForwardVariable, MemberVariable } from '../../functions/aws/deployment.js';
import { hubRegion } from '../regions.js';
import { createRole } from './function-factory.js';
import type { Functions } from './functions.js';
import type { Parts } from './parts.js';
import { allow } from './permissions.js';
import { createQueue } from './queues.js';
import { subscribeFunction } from './topic.js';
import { inAnyRegion, refuseOtherSenders } from './writers.js';

export interface Membership {
  organization: Organization;
  hubAccount: string;
}

/** Sends the hub every alert and alarm, and a heartbeat after each sweep. */
export function addForwarding(
  scope: Construct,
  { topic, key }: Parts,
  { create, sweep, control, reader }: Functions,
  { organization, hubAccount }: Membership,
): void {
  const region = hubRegion(organization);
  const bus = { service: 'events', region, account: hubAccount, resource: 'event-bus', resourceName: HUB_BUS };
  const busArn = Stack.of(scope).formatArn(bus);
  // What the hub did not take. It has no trigger, since the function drains it at each heartbeat.
  const backlog = createQueue(scope, 'HubBacklog', key, { visibilityTimeout: Duration.minutes(2) });

  // The hub's bus admits only roles on this path.
  const role = createRole(scope, 'forward', WRITER_PATH);
  allow(role, ['events:PutEvents'], [busArn]);
  allow(role, ['lambda:InvokeFunction'], [reader.functionArn]);
  allow(role, ['sqs:SendMessage', 'sqs:ReceiveMessage', 'sqs:DeleteMessage'], [backlog.queueArn]);
  refuseOtherSenders(backlog, [role], { maintainers: [] });

  const forward = create('forward', role, {
    description: "sg-guardrail: sends alerts, alarms and a heartbeat to the organization's hub",
    // The reader looks for its subscription, and the two functions cannot refer to each other.
    functionName: FORWARD_FUNCTION,
    memorySize: 256,
    timeout: Duration.minutes(1),
    deadLetterQueue: backlog,
  });
  const shared = { HUB_ACCOUNT: hubAccount, HUB_REGION: region, HUB_BACKLOG_URL: backlog.queueUrl } satisfies Record<
    MemberVariable,
    string
  >;
  const variables = {
    ...shared,
    HUB_BUS_ARN: busArn,
    READER_FUNCTION_NAME: reader.functionName,
  } satisfies Record<ForwardVariable, string>;
  for (const [name, value] of Object.entries(variables)) forward.addEnvironment(name, value);
  subscribeFunction(scope, topic, forward, backlog);

  for (const answersStatus of [control, reader]) {
    for (const [name, value] of Object.entries(shared)) answersStatus.addEnvironment(name, value);
    allow(answersStatus.grantPrincipal, ['sqs:GetQueueAttributes'], [backlog.queueArn]);
  }

  // The CDK's own destination would grant a wildcard over the function's versions too.
  sweep.configureAsyncInvoke({ onSuccess: { bind: () => ({ destination: forward.functionArn }) } });
  allow(sweep.grantPrincipal, ['lambda:InvokeFunction'], [forward.functionArn]);
}

/** What `--account` assumes. */
export function addOperatorRole(scope: Construct, control: IFunction, { organization, hubAccount }: Membership): void {
  if (organization.operators.length === 0) return;
  const role = new Role(scope, 'OperatorRole', {
    roleName: operatorRoleName(Stack.of(scope).region),
    description: "sg-guardrail: lets the organization's operators run commands here",
    // A role that is named as the principal must exist, and loses the trust when it is created again.
    assumedBy: new AccountPrincipal(hubAccount).withConditions({
      ArnLike: { 'aws:PrincipalArn': organization.operators.map(inAnyRegion) },
    }),
  });
  allow(role, ['lambda:InvokeFunction'], [control.functionArn]);
  allow(role, ['ec2:DescribeSecurityGroups'], ['*']);
}
