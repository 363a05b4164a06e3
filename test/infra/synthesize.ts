import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { GuardrailStack } from '../../infra/stack.js';

export const EVERYTHING = {
  email: ['oncall@example.com', 'security@example.com'],
  slackWebhookSecret: 'guardrail/slack',
  teamsWebhookSecret: 'guardrail/teams',
  securityHub: true,
  routes: [{ match: { tags: { team: 'payments' } }, pagerDutySecret: 'payments/pagerduty' }],
  createTrail: true,
};

export const newApp = (context = {}) => new App({ outdir: mkdtempSync(join(tmpdir(), 'app-')), context });

export const templateFor = (settings) => Template.fromStack(new GuardrailStack(newApp(), 'SgGuardrail', settings));

/** The one resource of that type whose logical id is the construct's, then `name`, then a hash. */
export function resource(template, type, name) {
  const found = Object.entries(template.findResources(type)).filter(([id]) =>
    new RegExp(`^Guardrail${name}[0-9A-F]{8}$`).test(id),
  );
  if (found.length !== 1) throw new Error(`${found.length} resources are called ${name}`);
  const [[id, body]] = found;
  return { id, ref: { Ref: id }, arn: { 'Fn::GetAtt': [id, 'Arn'] }, ...body, ...body.Properties };
}

export const statementsOf = (template, role) =>
  resource(template, 'AWS::IAM::Policy', `${role}RoleDefaultPolicy`).PolicyDocument.Statement;

export const actionsOf = (template, role) => statementsOf(template, role).flatMap((statement) => statement.Action);

/** Every right in EC2 but the reads that the guardrail is known to need. */
export const ec2Writes = (template, role) =>
  actionsOf(template, role).filter((action) => /^ec2:(?!Describe|GetManagedPrefixListEntries$)/.test(action));
