import { mkdtempSync, writeFileSync } from 'node:fs';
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

/** Writes rendered templates, and gives each one's name and path. */
export function templateFiles(templates) {
  const folder = mkdtempSync(join(tmpdir(), 'templates-'));
  return Object.entries(templates).map(([name, template]) => {
    const path = join(folder, `${name}.json`);
    writeFileSync(path, JSON.stringify(template));
    return [name, path];
  });
}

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

/** A zip's directory starts each entry with this signature, and has the file's mode 40 bytes on. */
export const modesIn = (zip) =>
  [...zip.toString('latin1').matchAll(/PK\cA\cB/g)].map(({ index }) => zip.readUInt16LE(index + 40) & 0o777);
