import { Duration, Stack } from 'aws-cdk-lib';
import { Rule, type RuleProps, Schedule } from 'aws-cdk-lib/aws-events';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import type { Queue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { WATCHED_CALLS } from '../../core/trail/parse.js';
import { BATCH_SIZE } from '../../functions/ports.js';
import type { Functions } from './functions.js';
import type { Parts, StackParts } from './parts.js';

const EVENTBRIDGE = new ServicePrincipal('events.amazonaws.com');

/** Gives the rules that start a sweep. */
export function addTriggers(scope: Construct, parts: Parts, { guard, sweep }: Functions): Rule[] {
  const { queue, ledgerQueue, deadLetters } = parts;
  const { account, region } = Stack.of(scope);
  const calls = addRule(scope, 'Calls', [queue.queueArn, ledgerQueue.queueArn], deadLetters, {
    description: 'sg-guardrail: every call that changes a security group, failed ones too',
    eventPattern: {
      source: ['aws.ec2'],
      detailType: ['AWS API Call via CloudTrail'],
      // Events that other accounts and regions forward to this bus are about groups that the guard cannot see.
      account: [account],
      region: [region],
      detail: { eventSource: ['ec2.amazonaws.com'], eventName: WATCHED_CALLS },
    },
  });
  guard.addEventSourceMapping('Queue', {
    eventSourceArn: queue.queueArn,
    batchSize: BATCH_SIZE,
    reportBatchItemFailures: true,
  });

  const sweepRules = addSweepRules(scope, parts, sweep);

  admit(queue, [calls]);
  admit(ledgerQueue, [calls]);
  admit(deadLetters, [calls, ...sweepRules]);
  return sweepRules;
}

export function addSweepRules(scope: Construct, { settings, deadLetters }: StackParts, sweep: Lambda): Rule[] {
  const { stackId } = Stack.of(scope);
  const sweepRules = [
    addRule(scope, 'Schedule', [sweep.functionArn], deadLetters, {
      description: 'sg-guardrail: the regular sweep',
      schedule: Schedule.rate(Duration.minutes(settings.sweepMinutes)),
    }),
    // Unlike a custom resource, this cannot fail or hold up the deploy, however large the account.
    addRule(scope, 'Deployed', [sweep.functionArn], deadLetters, {
      description: 'sg-guardrail: a sweep as soon as this stack is deployed',
      eventPattern: {
        source: ['aws.cloudformation'],
        detailType: ['CloudFormation Stack Status Change'],
        detail: { 'stack-id': [stackId], 'status-details': { status: ['CREATE_COMPLETE', 'UPDATE_COMPLETE'] } },
      },
    }),
  ];
  for (const { node, ruleArn } of sweepRules)
    sweep.addPermission(node.id, { principal: EVENTBRIDGE, sourceArn: ruleArn });
  return sweepRules;
}

/** The CDK's own targets would open an encrypted queue to every rule in the account. */
export function addRule(scope: Construct, id: string, arns: string[], deadLetters: Queue, props: RuleProps): Rule {
  return new Rule(scope, id, {
    ...props,
    targets: arns.map((arn) => ({ bind: () => ({ arn, deadLetterConfig: { arn: deadLetters.queueArn } }) })),
  });
}

export function admit(queue: Queue, rules: readonly Rule[]): void {
  queue.addToResourcePolicy(
    new PolicyStatement({
      principals: [EVENTBRIDGE],
      actions: ['sqs:SendMessage'],
      resources: [queue.queueArn],
      conditions: { ArnEquals: { 'aws:SourceArn': rules.map((rule) => rule.ruleArn) } },
    }),
  );
}
