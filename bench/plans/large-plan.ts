import { block, change, configured, plan, refers, unchanged } from './plans.js';

interface PlanSize {
  rules: number;
  groups: number;
  /** Pads the plan with resources of other types, to about this many megabytes more. */
  otherMegabytes?: number;
}

/**
 * The text of a plan with no finding. Half of the groups exist, and their rules are unchanged. The others are module
 * instances that have no id yet, so their rules are joined through references.
 */
export function largePlan({ rules, groups, otherMegabytes = 0 }: PlanSize): string {
  const perGroup = Math.ceil(rules / groups);
  const changes = Array.from({ length: groups }, (_, at) => {
    const module = `module.service["s${at}"]`;
    const blocks = Array.from({ length: Math.max(0, Math.min(perGroup, rules - at * perGroup)) }, (_, n) =>
      block(8000 + (n % 50), `10.${(n >> 16) & 255}.${(n >> 8) & 255}.${n & 255}/32`),
    );
    const ruleAt = (n: number): string => `${module}.aws_security_group_rule.in[${n}]`;
    if (at % 2 === 1) {
      const unknown = { id: true, security_group_id: true, source_security_group_id: true };
      return [
        change(`${module}.aws_security_group.this`, {
          after: { name: `s${at}` },
          unknown: { id: true, ingress: true },
        }),
        ...blocks.map((each, n) => change(ruleAt(n), { after: { ...each, type: 'ingress' }, unknown })),
      ];
    }
    const id = `sg-${at.toString(16).padStart(17, '0')}`;
    return [
      unchanged(`${module}.aws_security_group.this`, { id, name: `s${at}`, ingress: blocks, egress: [] }),
      ...blocks.map((each, n) =>
        unchanged(ruleAt(n), { ...each, id: `sgrule-${at}-${n}`, type: 'ingress', security_group_id: id }),
      ),
    ];
  });
  const others = Array.from({ length: otherMegabytes * 500 }, (_, at) => {
    const tags = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`label-${n}`, `value-${at}-${n}-padding`]));
    return unchanged(`aws_s3_object.asset[${at}]`, { id: `asset-${at}`, tags });
  });
  const security_group_id = refers('aws_security_group.this.id', 'aws_security_group.this');
  const resources = [
    configured('aws_security_group.this', {}),
    configured('aws_security_group_rule.in', { security_group_id }),
  ];
  return JSON.stringify(plan([...changes.flat(), ...others], { module_calls: { service: { module: { resources } } } }));
}
