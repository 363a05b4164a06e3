import { describe, expect, it } from 'vitest';
import { block, change, configured, DB, group, plan, replaced, unchanged } from '../../bench/plans/plans.js';
import { APP, described, OFFICE, permission, VPN } from '../check/inputs.js';
import { scratch } from '../check/running.js';
import { db, OTHER, PG, pg, SG, SINGLE, single } from '../check/terraform-cast.js';
import { freshAccount, postgres } from '../fresh-account.js';
import { cli } from './shell.js';

// test/tools/opentofu-pipeline.test.ts follows the output with real OpenTofu.

const { saved } = scratch();
const IDS = { [OFFICE]: 'sgr-01', [VPN]: 'sgr-02' };
const SecurityGroupRules = Object.entries(IDS).map(([CidrIpv4, SecurityGroupRuleId]) => ({
  ...{ GroupId: DB, SecurityGroupRuleId, IsEgress: false },
  ...{ IpProtocol: 'tcp', FromPort: 5432, ToPort: 5432, CidrIpv4 },
}));
const noAccount = { environment: () => ({}) };

const imports = (planned, listing = { SecurityGroupRules }) =>
  cli(noAccount, [
    'imports',
    saved('plan.json', Array.isArray(planned) ? plan(planned) : planned),
    saved('rules.json', listing),
  ]);
/** Each block's first line and first value, each import's id, and the commands. */
const gist = ({ out, err }) => [
  ...[
    ...out.matchAll(
      /^import \{\n {2}to = (.*)\n {2}id = "(.*)"|^removed \{\n {2}from = (.*)|^resource "(.*)" "(.*)"/gm,
    ),
  ].map(([, to, id, from, type, name]) =>
    to ? `import ${to} ${id}` : from ? `removed ${from}` : `resource ${type}.${name}`,
  ),
  ...(err.match(/(?<=^ {5}).*(?<! apply)$/gm) ?? []),
];
const LIST_ID = `${DB}_ingress_tcp_5432_5432`;
const PEER = 'aws_vpc_security_group_ingress_rule.pg';
const SPLIT = [
  `resource ${PEER}_198_51_100_0_24`,
  `import ${PEER}_198_51_100_0_24 sgr-01`,
  `resource ${PEER}_10_0_1_0_24`,
];

describe('imports', () => {
  it.each([
    ['a one-rule resource by its new id', [change(SINGLE, { after: single(VPN) })], [`import ${SINGLE} sgr-02`]],
    [
      'one whose old id is still in the state',
      { ...plan([change(SINGLE, { after: single(VPN) })]), resource_drift: [change(SINGLE, { before: single(VPN) })] },
      [`import ${SINGLE} sgr-02`, `terraform state rm ${SINGLE}`],
    ],
    [
      "a list in the code's order",
      [change(PG, { after: pg(VPN, OFFICE) })],
      [`import ${PG} ${LIST_ID}_${VPN}_${OFFICE}`],
    ],
    ['a list that has grown, peer by peer', [change(PG, { after: pg(OFFICE, APP) })], SPLIT],
    ['the same while it is in the state', [replaced(PG, pg(OFFICE), pg(OFFICE, APP))], [`removed ${PG}`, ...SPLIT]],
    [
      'a rule that changes its type of resource',
      [change(PG, { before: pg(VPN) }), change(SINGLE, { after: single(VPN) })],
      [`removed ${PG}`, `import ${SINGLE} sgr-02`],
    ],
    [
      'an instance, which no removed block can name',
      [change(`${PG}["it's"]`, { before: pg(VPN) }), unchanged(SINGLE, single(VPN))],
      [`terraform state rm '${PG}["it'\\''s"]'`],
    ],
    [
      'inline rules whose description differs',
      [
        change(SG, {
          before: group(block(5432, OFFICE, VPN)),
          after: group(block(5432, VPN), { ...block(5432, OFFICE), description: 'office' }),
        }),
      ],
      [
        `import ${SG} ${DB}`,
        `aws ec2 update-security-group-rule-descriptions-ingress --group-id ${DB} --security-group-rule-descriptions '[{"SecurityGroupRuleId":"sgr-01","Description":"office"}]'`,
        `terraform state rm ${SG}`,
      ],
    ],
  ])('hands back %s', async (_, planned, expected) => {
    const result = await imports(planned);
    expect([result.code, gist(result)]).toEqual([0, expected]);
  });

  it.each([
    ['a new rule', change(PG, { after: pg(APP) })],
    ['a rule that is meant to go', change(PG, { before: pg(VPN) })],
    [
      'inline rules that only gain one',
      change(SG, { before: group(block(5432, OFFICE, VPN)), after: group(block(5432, OFFICE, VPN, APP)) }),
    ],
  ])('has nothing to do for %s', async (_, planned) => {
    expect(await imports([planned])).toEqual({
      code: 0,
      out: '',
      err: expect.stringContaining('Nothing to hand back'),
    });
  });

  it('names the rules that are left without a resource, and revokes none', async () => {
    const { err } = await imports([replaced(PG, pg(OFFICE, VPN), pg(OFFICE))]);
    expect(err).toMatch(/^1 rule that .* will stay in the group.*--security-group-rule-ids sgr-02$/m);
  });

  it('shows no sensitive value in what it says about those', async () => {
    const secret = { sensitive: { security_group_id: true } };
    const { err } = await imports([
      change(PG, { before: pg(OFFICE, VPN), ...secret }),
      unchanged(SINGLE, single(OFFICE)),
    ]);
    expect([err.includes('will stay in the group'), err.includes(DB)]).toEqual([true, false]);
  });

  it("writes a peer's resource for the old one's provider, with its description as text", async () => {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: HCL would work this out
    const after = { ...pg(OFFICE, APP), description: '${file(x)}' };
    const resources = [configured(PG, {}, { provider_config_key: 'aws.west' })];
    const { out } = await imports(plan([db(), change(PG, { after })], { resources }));
    expect(out).toContain(`{\n  provider          = aws.west\n  security_group_id = ${SG}.id\n`);
    expect(out).toMatch(/description += "\$\$\{file\(x\)\}"/);
  });

  it.each([
    ['the list still repeats a range', [change(PG, { after: pg(VPN, VPN) })], 'declared twice'],
    ['another resource has the rule', [change(PG, { after: pg(VPN) }), unchanged(OTHER, pg(VPN))], 'declared twice'],
    ['its list is not known', [change(PG, { after: pg(), unknown: { cidr_blocks: true } })], 'not known until apply'],
    [
      'a list that has grown is one of a count',
      [change(`${PG}[0]`, { after: pg(OFFICE, APP) }), unchanged(`${PG}[1]`, pg(VPN))],
      'share its block',
    ],
    [
      'it is in a module that is used twice',
      [change(`module.a.${PG}`, { after: pg(OFFICE, APP) }), unchanged(`module.b.${PG}`, pg(VPN))],
      'share its block',
    ],
    ['a rule is invalid', [change(PG, { after: pg(VPN, '10.0.0.0/33') })], 'EC2 does not accept'],
    [
      'the blocks would show a sensitive value',
      [change(PG, { after: pg(VPN), sensitive: { cidr_blocks: true } })],
      'sensitive',
    ],
    [
      'the listing has no ids',
      [change(SINGLE, { after: single(VPN) })],
      'describe-security-group-rules',
      { SecurityGroups: [described(DB, 'db', permission('tcp', 5432, 5432, VPN))] },
    ],
  ])('writes nothing and exits 1 when %s', async (_, planned, cause, listing?) => {
    const result = await imports(planned, listing);
    expect(result).toEqual({ code: 1, out: '', err: expect.stringContaining(cause) });
    expect(result.err).not.toContain(VPN);
  });

  it.each([
    ['does not match the listing', plan([change(PG, { after: { ...pg(VPN), security_group_id: 'sg-0123abcd' } })])],
    ['only for Terraform and OpenTofu', { Resources: {} }],
    ['None of the files is a plan', { SecurityGroups: [] }],
  ])('exits 2 and says: %s', async (cause, planned) => {
    expect(await imports(planned)).toEqual({ code: 2, out: '', err: expect.stringContaining(cause) });
  });

  it('reads the ids from the account, and names an account that lacks the groups', async () => {
    const account = await freshAccount({ deploy: false });
    const live = account.seed({ ingress: [postgres(VPN)] });
    const against = (id) =>
      cli(account, [
        'imports',
        saved('plan.json', plan([change(SINGLE, { after: single(VPN, { security_group_id: id }) })])),
        '--live',
      ]);
    expect(gist(await against(live.id))).toEqual([`import ${SINGLE} ${live.ruleId(postgres(VPN))}`]);
    expect(await against(DB)).toMatchObject({ code: 2, err: expect.stringContaining('Check --region and --profile') });
  });
});
