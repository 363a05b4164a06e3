import type { Persona } from '../../sandbox/actor.js';
import { AwsError } from '../../sandbox/aws-error.js';
import { IPV4_VPC } from '../../sandbox/ec2/network.js';
import type { RuleSpec } from '../../sandbox/ec2/rule.js';
import { SecurityGroups } from '../../sandbox/ec2/security-groups.js';
import { groupShape, permissionsOf } from '../../sandbox/ec2/shapes.js';
import { trailEvent } from '../../sandbox/ec2/trail-record.js';
import { writes } from '../../sandbox/ec2/writes.js';
import { PERSONAS } from '../../sandbox/personas.js';
import { postgres, ssh } from '../../sandbox/rules.js';

export interface History {
  /** Oldest first. */
  records: { at: number; text: string }[];
  /** As `describe-security-groups` gives it after the last call. */
  listing: object;
  failedReplaces: number;
}

const GROUPS = 300;
const RULES = 5;

function rulesOf(group: number, version: number): RuleSpec[] {
  const peers = Array.from({ length: RULES }, (_, n) => `10.${group % 250}.${n === 0 ? 10 + (version % 200) : n}.0/24`);
  return peers.map((peer, n) => postgres(peer, { description: `service ${n}` }));
}

/**
 * The calls of a busy account, spread evenly over the time. Of a hundred changes, fifteen are a CI job's visit, one is a
 * replace that fails and is mended five minutes later, and the others are Terraform's healthy replaces.
 */
export function history(calls: number, start: number, end: number): History {
  const model = new SecurityGroups(() => start);
  const actions = writes(model);
  const groups = Array.from({ length: GROUPS }, (_, n) => {
    const id = model.create({ name: `service-${n}`, vpcId: IPV4_VPC });
    model.authorize(id, 'ingress', rulesOf(n, 0));
    return { id, n, version: 0 };
  });
  const records: History['records'] = [];
  let failedReplaces = 0;
  for (let change = 0; records.length < calls; change++) {
    // The shift after each pass over the groups keeps a group from getting the same kind of change every time.
    const group = groups[(change * 7 + Math.floor(change / GROUPS)) % GROUPS] as (typeof groups)[number];
    const began = start + Math.floor(((end - start) * records.length) / calls);
    const call = (persona: Persona, verb: string, rules: RuleSpec[], seconds: number): void => {
      const identity = { ...persona, session: `run-${change}` };
      const action = `${verb}SecurityGroupIngress`;
      const input = { GroupId: group.id, IpPermissions: permissionsOf(rules) };
      const at = began + seconds * 1000;
      const result = attempt(() => actions[action]?.(input as never) ?? {});
      const { detail } = trailEvent({ action, input, identity, userAgent: persona.userAgent }, result, at);
      records.push({ at, text: JSON.stringify(detail) });
    };
    const kind = change % 100;
    if (kind < 15) {
      const visit = [ssh(`198.51.100.${change % 250}/32`)];
      call(PERSONAS.ci, 'Authorize', visit, 0);
      call(PERSONAS.ci, 'Revoke', visit, 240);
      continue;
    }
    call(PERSONAS.terraform, 'Revoke', rulesOf(group.n, group.version), 0);
    const next = rulesOf(group.n, ++group.version);
    const fails = kind === 50;
    if (fails) call(PERSONAS.terraform, 'Authorize', [...next, ...next.slice(0, 1)], 1);
    call(PERSONAS.terraform, 'Authorize', next, fails ? 300 : 1);
    failedReplaces += Number(fails);
  }
  const listed = model.versions.allVisible().map((group) => groupShape(group, model.network));
  return { records, listing: { SecurityGroups: listed }, failedReplaces };
}

function attempt(action: () => object): object {
  try {
    return action();
  } catch (error) {
    if (error instanceof AwsError) return error;
    throw error;
  }
}
