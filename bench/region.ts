import type { Swept } from '../functions/sweep/swept.js';
import type { Account } from '../sandbox/account.js';
import type { RuleSpec } from '../sandbox/ec2/rule.js';
import type { Request } from '../sandbox/gateway.js';
import type { Group } from '../sandbox/group.js';
import type { LambdaFunction } from '../sandbox/lambda/invocation.js';
import type { Result } from '../sandbox/lambda/thread.js';
import type { Organization } from '../sandbox/organization/organization.js';
import { WIPES_RESTORED } from '../sandbox/personas.js';
import { tcp } from '../sandbox/rules.js';

/** EC2's default quota for one direction. */
export const FULL_GROUP = 60;

/** Described addresses on six ports. No two groups share an address, so that no cache can flatter a figure. */
export function rulesOf(groupNumber: number, count: number): RuleSpec[] {
  return Array.from({ length: count }, (_, index) => {
    const host = groupNumber * 1024 + index;
    const address = `10.${(host >> 16) & 255}.${(host >> 8) & 255}.${host & 255}/32`;
    return tcp(8000 + (index % 6), address, { description: `Client ${index} of service ${groupNumber}` });
  });
}

export function seedGroups(account: Account, groups: number, rules: number): Group[] {
  return Array.from({ length: groups }, (_, index) => account.seed({ ingress: rulesOf(index, rules) }));
}

/** Deploys, and lets the first sweep finish. No scheduled sweep follows, so none is counted with something else. */
export async function install(target: Account | Organization): Promise<void> {
  await target.deploy(WIPES_RESTORED);
  target.clock.cancelRecurring();
  await target.settle();
  target.forget();
}

export function deployed(account: Account, who: string): LambdaFunction {
  const lambda = [...account.lambda.functions.values()].find(({ identity }) => identity.who === who);
  if (!lambda) throw new Error(`The stack has no ${who} function.`);
  return lambda;
}

export function swept(result: Result | undefined): Swept {
  if (!result || result.error) throw new Error(`The sweep failed: ${result?.error.errorMessage}`);
  return JSON.parse(result.payload);
}

/** One sweep of an account in which it must find nothing to do. */
export async function quietSweep(account: Account): Promise<{ result: Result; requests: Request[] }> {
  account.forget();
  const result = await account.lambda.invoke(deployed(account, 'sweep'), '{}');
  const { outcome, groups, queued } = swept(result);
  if (outcome !== 'swept' || groups !== account.ec2.groups.versions.current.size || queued > 0) {
    throw new Error(`The sweep was not a quiet one of every group: ${JSON.stringify(swept(result))}`);
  }
  return { result, requests: account.requests({ who: 'sweep' }) };
}

export async function scheduledSweep(account: Account): Promise<void> {
  const { result } = await quietSweep(account);
  // The schedule invokes it asynchronously, so a member's sweep is followed by its heartbeat.
  if (!result.error) deployed(account, 'sweep').onSuccess?.('{}', result.payload, 1);
}

/** Terraform revokes the group's rules, and asks for them again with one of them twice. */
export async function failReplace(account: Account, group: Group): Promise<void> {
  const rules = group.ingress();
  const { error } = await account.terraform.replace(group, [...rules, ...rules.slice(0, 1)]);
  if (!error || group.ingress().length > 0) throw new Error(`The replace did not leave ${group.id} empty.`);
}

/** A figure from a run that did not do its work would mean nothing. */
export function requireRules(group: Group, count: number): void {
  const { length } = group.ingress();
  if (length !== count) throw new Error(`${group.id} has ${length} ingress rules, and should have ${count}.`);
}
