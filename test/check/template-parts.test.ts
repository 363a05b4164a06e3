import { describe, expect, it } from 'vitest';
import { check, found, unresolved, WORLD } from './inputs.js';
import { reported, run, scratch } from './running.js';

const { saved } = scratch();
const withRule = (values, others = {}) => ({
  Resources: {
    ...others,
    Web: {
      Type: 'AWS::EC2::SecurityGroup',
      Properties: { SecurityGroupIngress: [{ IpProtocol: 'tcp', FromPort: 22, ToPort: 22, ...values }] },
    },
  },
});
const attribute = (path) => ({ 'Fn::GetAtt': path });
const peersOf = (report) =>
  report.findings.flatMap(({ rules }) => rules.map(({ fromPort, peer }) => `${fromPort} ${peer.cidr ?? peer.id}`));

it.each([
  [
    "a database's port",
    { CidrIp: WORLD, FromPort: attribute('Db.Endpoint.Port'), ToPort: attribute(['Db', 'Endpoint.Port']) },
    { Db: { Type: 'AWS::RDS::DBInstance', Properties: { Port: '5432' } } },
    `5432 ${WORLD}`,
  ],
  [
    "a parameter's value",
    { CidrIp: attribute('Range.Value') },
    { Range: { Type: 'AWS::SSM::Parameter', Properties: { Value: WORLD } } },
    `22 ${WORLD}`,
  ],
  [
    'a subnet of Fn::Cidr',
    { CidrIp: { 'Fn::Select': [3, { 'Fn::Cidr': ['128.0.0.0/4', 4, 24] }] } },
    {},
    '22 131.0.0.0/8',
  ],
  [
    'a prefix list',
    { SourcePrefixListId: attribute('Admins.PrefixListId') },
    { Admins: { Type: 'AWS::EC2::PrefixList', Properties: { Entries: [{ Cidr: WORLD }] } } },
    '22 Admins',
  ],
])('resolves %s, which the template states', (_, values, others, expected) => {
  const report = check(withRule(values, others));
  expect([peersOf(report), unresolved(report)]).toEqual([[expected], []]);
});

it.each([
  [
    "a custom resource's attribute",
    { CidrIp: attribute('Look.Range') },
    { Look: { Type: 'Custom::Look', Properties: { Range: WORLD } } },
    'Web',
  ],
  [
    'a list with an entry that is imported',
    { SourcePrefixListId: { Ref: 'L' } },
    { L: { Type: 'AWS::EC2::PrefixList', Properties: { Entries: [{ Cidr: { 'Fn::ImportValue': 'a' } }] } } },
    'Web',
  ],
  ['a module', { CidrIp: '10.0.0.0/24' }, { Bastion: { Type: 'Acme::Net::Bastion::MODULE' } }, 'Bastion'],
])('leaves %s unresolved', (_, values, others, address) => {
  const report = check(withRule(values, others));
  expect([found(report), unresolved(report)]).toEqual([[], [address]]);
});

it.each([
  ['its path', { Properties: { TemplateURL: './network.yaml' } }],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is CloudFormation's own syntax
  ['its URL', { Properties: { TemplateURL: { 'Fn::Sub': 'https://${Bucket}.s3.amazonaws.com/network.yaml' } } }],
  [
    "the CDK's metadata",
    { Properties: { TemplateURL: 'https://s3/0a1b.json' }, Metadata: { 'aws:asset:path': 'network.yaml' } },
  ],
])('fails --strict on a nested stack until the template that %s names is given', async (_, stack) => {
  const parent = saved('parent.json', { Resources: { Network: { Type: 'AWS::CloudFormation::Stack', ...stack } } });
  const [child, other] = ['network.yaml', 'other.yaml'].map((name) => saved(name, 'Resources: {}'));
  expect(await run([parent, other], { strict: true })).toMatchObject({
    code: 2,
    out: expect.stringContaining('Network'),
  });
  expect(await run([parent, child], { strict: true })).toMatchObject({ code: 0 });
});

it('reads the output of get-template, with a template in JSON or in YAML', async () => {
  const template = withRule({ CidrIp: WORLD });
  for (const TemplateBody of [template, `Resources:\n  Web: ${JSON.stringify(template.Resources.Web)}`]) {
    const report = await reported([saved('got.json', { TemplateBody, StagesAvailable: ['Original'] })]);
    expect(found(report)).toEqual(['open-to-world Web']);
  }
});

describe('a nested template', () => {
  const child = { Parameters: { Range: { Default: '10.0.0.0/16' } }, ...withRule({ CidrIp: { Ref: 'Range' } }) };
  const stack = (TemplateURL, Parameters = {}) => ({
    Type: 'AWS::CloudFormation::Stack',
    Properties: { TemplateURL, Parameters },
  });
  const nesting = (Resources) =>
    reported([saved('app/template.json', { Resources }), saved('app/network/template.json', child)]);
  const PATH = 'network/template.json';

  it('is judged with the parameters of each stack that uses it', async () => {
    const report = await nesting({
      A: stack(PATH),
      B: stack(PATH, { Range: WORLD }),
      C: stack(PATH, { Range: { 'Fn::ImportValue': 'a' } }),
    });
    expect(report).toMatchObject({
      groups: 3,
      findings: [{ check: 'open-to-world', file: expect.stringMatching(/network.template\.json$/), line: 1 }],
      unresolved: [{ reason: expect.stringContaining('the parent stack sets') }],
    });
  });

  it.each([
    ['another of the same name', { A: stack('other/template.json') }, 'A'],
    ['its parent', { A: stack('template.json') }, 'A'],
    ['those of an Fn::ForEach', { 'Fn::ForEach::Stacks': ['Name', ['a'], { A: stack(PATH) }] }, 'Fn::ForEach::Stacks'],
  ])('does not stand for %s', async (_, resources, address) => {
    expect(unresolved(await nesting(resources))).toEqual([address]);
  });
});

it('reads JSON whose texts have braces side by side as one document', () => {
  const template = { Description: '{{first}} {{last}}{}', ...withRule({ CidrIp: WORLD }) };
  expect(found(check(JSON.stringify(template, null, 1)))).toEqual(['open-to-world Web']);
});
