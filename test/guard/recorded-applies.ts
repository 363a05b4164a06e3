import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { IPV4_VPC } from '../../sandbox/ec2/network.js';
import { Group } from '../../sandbox/group.js';
import { parseQuery } from '../../sandbox/http/query.js';
import { freshAccount, PERSONAS } from '../fresh-account.js';

export const data = process.env.SG_GUARDRAIL_DATA;
const read = (file: string) => readFileSync(`${data}/opentofu/${file}`, 'utf8');

export const CLEAN = ['01-create', '02-add-cidr', '03-description'];
export const DUPLICATE = '04-duplicate-other-resource';
export const MIXED = ['05-mixed-apply1', '06-mixed-apply2', '07-mixed-apply3'];
export const FAILING = '08-duplicate-in-list';
export const DESTROY = '13-destroy-clean';

/** The names behind the recorded ids. The only rule that is ever called by id is the one rule of its group. */
function recordedNames() {
  const names = new Map<string, string>();
  for (const plan of ['02-add-cidr', DESTROY]) {
    for (const { type, change } of JSON.parse(read(`${plan}.json`)).resource_changes) {
      if (type === 'aws_security_group') names.set(change.before.id, change.before.name);
    }
  }
  return names;
}

/** Makes the calls of recorded applies in the local account. */
export async function replayer(options?: Parameters<typeof freshAccount>[0]) {
  const account = await freshAccount(options);
  const names = recordedNames();
  const groups = new Map<string | undefined, Group>();
  let lastAt: number | undefined;

  /** Without `gap`, an apply starts as long after the last one as it did when it was recorded. */
  async function apply(step: string, gap?: number) {
    const lines = read(`${step}.apply-calls.jsonl`).trim().split('\n');
    for (const [index, { t, action, params, err, ua }] of lines.map((line) => JSON.parse(line)).entries()) {
      const recordedGap = Math.max(0, t - (lastAt ?? t)) / 1000;
      await account.advance(index === 0 ? (gap ?? recordedGap) : recordedGap);
      lastAt = t;
      const group = groups.get(names.get(params.GroupId));
      const form = new URLSearchParams(params)
        .toString()
        .replace(/vpc-\w+/, IPV4_VPC)
        .replace(/sg-\w+/, group?.id ?? '')
        .replace(/sgr-\w+/, () => group?.ingress().map((rule) => group.ruleId(rule))[0] ?? '');
      if (action === 'DeleteSecurityGroup') group?.setInUse(false);
      const tofu = account.actor({ ...PERSONAS.terraform, userAgent: ua });
      const { error, output } = await tofu.call(action, parseQuery(form).input);
      // The provider revokes ::/0 from every new group and ignores the refusal, which the recording's mock never gave.
      if (!form.includes('CidrIpv6')) expect(Boolean(error), `${step} ${action} ${error}`).toBe(Boolean(err));
      if (action !== 'CreateSecurityGroup') continue;
      const made = new Group((output as { GroupId: string }).GroupId, account.ec2.groups);
      made.setInUse(true);
      groups.set(params.GroupName, made);
    }
  }

  async function applyAll(steps: string[], gap?: number) {
    for (const step of steps) await apply(step, gap);
  }
  return { account, groups, applyAll };
}
