import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { check } from './inputs.js';

const data = process.env.SG_GUARDRAIL_DATA;
const read = (...path) => readFileSync(join(data, ...path), 'utf8');
const checks = ({ findings }) => findings.map((finding) => finding.check);
const times = (count, id) => Array(count).fill(id);

describe.skipIf(!data)('recorded inputs', () => {
  it.each([
    ['01-create', []],
    ['02-add-cidr', []],
    ['03-description', []],
    ['04-duplicate-other-resource', ['duplicate-peer']],
    ['05-mixed-apply1', ['ownership-conflict']],
    ['06-mixed-apply2', ['rule-removed', 'ownership-conflict']],
    ['07-mixed-apply3', ['ownership-conflict']],
    ['08-duplicate-in-list', ['failed-replace', 'duplicate-peer']],
    ['12-noop', []],
    ['13-destroy-clean', []],
  ])('the OpenTofu plan %s gives %j', (name, expected) => {
    const report = check(read('opentofu', `${name}.json`));
    expect(checks(report)).toEqual(expected);
    expect(report.unresolved).toEqual([]);
  });

  it.each([
    ['cloudformation-cdk-multinetwork-lb.json', 6, 11, 0, []],
    ['cloudformation-eks.yaml', 1, 1, 0, []],
    ['cloudformation-fargate-public-vpc.json', 2, 3, 0, ['open-to-world']],
    ['cloudformation-vpc-peering-rules-only.yaml', 0, 0, 6, []],
    ['cloudformation-widdix-fargate-cluster-ipv6.yaml', 1, 6, 0, []],
    ['pulumi-stack-export-awsx-lb-inline-ipv6.json', 2, 6, 0, times(2, 'open-to-world')],
    ['pulumi-stack-export-eks-extra-sg.json', 4, 14, 0, []],
    ['pulumi-stack-export-eks-nodegroup-old-provider.json', 9, 37, 0, []],
    ['terraform-0.12.18-create-inline-and-standalone.json', 2, 4, 0, []],
    ['terraform-0.12.24-create-standalone-rules.json', 1, 4, 0, []],
    ['terraform-0.12.24-update-and-noop-modules.json', 3, 7, 0, []],
    [
      'terraform-0.12.25-create-with-non-ec2-security-group-types.json',
      3,
      8,
      0,
      ['invalid-rule', ...times(4, 'open-to-world'), ...times(2, 'duplicate-peer')],
    ],
    ['terraform-1.0.0-create-group-and-rule.json', 1, 0, 0, ['invalid-rule']],
    ['terraform-1.1.2-replace-with-drift.json', 1, 2, 0, ['group-replaced', 'open-to-world']],
    ['terraform-1.3.1-create-inline-rules-with-unknown-peers.json', 3, 8, 0, []],
    ['terraform-1.3.7-create-group-references-unknown.json', 6, 11, 0, []],
  ])('%s has %i groups, %i rules and %i unresolved', (name, groups, rules, unresolved, expected) => {
    const report = check(read('plans', name));
    expect([report.groups, report.rules, report.unresolved.length, checks(report)]).toEqual([
      groups,
      rules,
      unresolved,
      expected,
    ]);
  });

  it('gives the same report on a template in JSON and in YAML', () => {
    const [json, yaml] = ['json', 'yaml'].map((format) => {
      const report = check(read('plans', `cloudformation-fargate-public-vpc.${format}`));
      return { ...report, findings: report.findings.map((finding) => ({ ...finding, line: 0 })) };
    });
    expect(yaml).toEqual(json);
  });

  it('reads every group and every peer of each listing', () => {
    const names = readdirSync(join(data, 'describe'));
    expect(names).not.toEqual([]);
    for (const name of names) {
      const text = read('describe', name);
      const { SecurityGroups = [], SecurityGroupRules = [] } = JSON.parse(text);
      const permissions = SecurityGroups.flatMap((group) => [
        ...group.IpPermissions,
        ...(group.IpPermissionsEgress ?? []),
      ]);
      const peers = permissions.flatMap((each) => Object.values(each).filter(Array.isArray).flat());
      const groups = SecurityGroups.length + new Set(SecurityGroupRules.map(({ GroupId }) => GroupId)).size;
      expect(check(text), name).toMatchObject({
        groups,
        rules: peers.length + SecurityGroupRules.length,
        unresolved: name.includes('output-prefix-list') ? [{ reason: expect.stringContaining('prefix list') }] : [],
      });
    }
  });

  it.each([
    ['quoted-scalar.yaml', 1, 1, ['open-to-world'], []],
    ['group-replaced.plan.json', 1, 2, ['group-replaced'], []],
    ['quota.plan.json', 1, 61, ['quota', 'failed-replace'], []],
    ['default-adopted.plan.json default-adopted.groups.json', 1, 0, ['empty-group', 'empty-group', 'lost-rules'], []],
    ['default-adopted.plan.json', 1, 0, [], ['default-group']],
    ['exclusive.plan.json', 1, 1, ['lost-rules'], []],
    ['behind-local.plan.json', 1, 2, ['duplicate-peer'], []],
    ['rule-type-change.plan.json', 0, 1, [], ['handover']],
    ['pulumi-inline-to-standalone.json', 1, 2, times(2, 'duplicate-peer'), []],
    ['pulumi-add-range-delete-first.json', 1, 2, [], ['interruption']],
    ['pulumi-repeat-range-delete-first.json', 1, 3, ['failed-replace', 'duplicate-peer'], []],
    ['pulumi-drift-purged.json', 1, 1, ['lost-rules'], []],
    ['import-without-removed.plan.json', 1, 2, ['empty-group', 'lost-rules'], []],
    ['import-and-removed.plan.json', 1, 2, [], []],
    ['prefix-list-world.yaml', 1, 1, ['open-to-world'], []],
    ['terragrunt-all.ndjson', 2, 4, ['lost-rules'], []],
  ])('%s has %i groups and %i rules, and gives %j', (names, ...expected) => {
    const report = check(names.split(' ').map((name) => read('reports', name)));
    expect([report.groups, report.rules, checks(report), report.notes.map(({ note }) => note)]).toEqual(expected);
  });
});
