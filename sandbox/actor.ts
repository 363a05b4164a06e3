import { AwsError } from './aws-error.js';
import type { Cloud } from './cloud.js';
import type { Direction, RuleSpec, Tags } from './ec2/rule.js';
import { flatRule, permissionsOf, tagList } from './ec2/shapes.js';
import { Group, type GroupSpec, withDefaults } from './group.js';
import { type Identity, principalArn } from './identity.js';

export type Persona = Identity & { userAgent: string };

/** EC2's refusals are part of the stories, so they are given back and not thrown. */
export interface Attempt {
  error?: string;
  output?: object;
}

const SUFFIX = { ingress: 'Ingress', egress: 'Egress' };

function tagSpecifications(ResourceType: string, tags: Tags | undefined): object[] | undefined {
  return tags && [{ ResourceType, Tags: tagList(tags) }];
}

/** Someone who changes security groups. No time passes, and the guardrail does nothing, until the test advances. */
export class Actor {
  readonly arn: string;

  constructor(
    readonly persona: Persona,
    private readonly cloud: Cloud,
  ) {
    this.arn = principalArn({ account: cloud.place.account, ...persona });
  }

  /** Any EC2 action, with the SDK's input. */
  async call(action: string, input: Record<string, unknown>): Promise<Attempt> {
    const { persona } = this;
    try {
      return {
        output: await this.cloud.gateway.call({
          service: 'ec2',
          action,
          input,
          identity: persona,
          userAgent: persona.userAgent,
        }),
      };
    } catch (error) {
      if (error instanceof AwsError) return { error: error.code };
      throw error;
    }
  }

  /** Throws if EC2 refuses any part. */
  async create(given: GroupSpec): Promise<Group> {
    const { groups } = this.cloud.ec2;
    const spec = withDefaults(given, groups);
    const made = async (attempt: Promise<Attempt>): Promise<object | undefined> => {
      const { error, output } = await attempt;
      if (error) throw new Error(`Could not make the group ${spec.name}: ${error}`);
      return output;
    };
    const TagSpecifications = tagSpecifications('security-group', spec.tags);
    const input = { GroupName: spec.name, Description: spec.name, VpcId: spec.vpcId, TagSpecifications };
    const { GroupId } = (await made(this.call('CreateSecurityGroup', input))) as { GroupId: string };
    const group = new Group(GroupId, groups, spec);
    if (spec.egress) await made(this.wipe(group, 'egress'));
    if (spec.ingress) await made(this.authorize(group, spec.ingress));
    if (spec.egress) await made(this.authorize(group, spec.egress, 'egress'));
    group.setInUse(spec.inUse);
    return group;
  }

  /** One call for each set of tags, as EC2 demands. */
  async authorize(group: Group, rules: RuleSpec[], direction: Direction = 'ingress'): Promise<Attempt> {
    let attempt: Attempt = {};
    for (const tags of new Set(rules.map((rule) => JSON.stringify(rule.tags)))) {
      const batch = rules.filter((rule) => JSON.stringify(rule.tags) === tags);
      attempt = await this.call(`AuthorizeSecurityGroup${SUFFIX[direction]}`, {
        GroupId: group.id,
        IpPermissions: permissionsOf(batch),
        TagSpecifications: tagSpecifications('security-group-rule', batch[0]?.tags),
      });
      if (attempt.error) break;
    }
    return attempt;
  }

  revoke(group: Group, rules: RuleSpec[], direction: Direction = 'ingress'): Promise<Attempt> {
    return this.call(`RevokeSecurityGroup${SUFFIX[direction]}`, {
      GroupId: group.id,
      IpPermissions: permissionsOf(rules),
    });
  }

  revokeById(group: Group, rules: RuleSpec[], direction: Direction = 'ingress'): Promise<Attempt> {
    const SecurityGroupRuleIds = rules.map((rule) => group.ruleId(rule, direction));
    return this.call(`RevokeSecurityGroup${SUFFIX[direction]}`, { GroupId: group.id, SecurityGroupRuleIds });
  }

  wipe(group: Group, direction: Direction = 'ingress'): Promise<Attempt> {
    return this.revoke(group, group.rules(direction), direction);
  }

  /** Revokes the whole list and authorizes the new one, as Terraform's `aws_security_group_rule` does. */
  async replace(group: Group, rules: RuleSpec[], direction: Direction = 'ingress'): Promise<Attempt> {
    const revoked = await this.wipe(group, direction);
    return revoked.error ? revoked : this.authorize(group, rules, direction);
  }

  modify(group: Group, from: RuleSpec, to: RuleSpec, direction: Direction = 'ingress'): Promise<Attempt> {
    const update = { SecurityGroupRuleId: group.ruleId(from, direction), SecurityGroupRule: flatRule(to) };
    return this.call('ModifySecurityGroupRules', { GroupId: group.id, SecurityGroupRules: [update] });
  }

  redescribe(group: Group, rules: RuleSpec[], direction: Direction = 'ingress'): Promise<Attempt> {
    const input = { GroupId: group.id, IpPermissions: permissionsOf(rules) };
    return this.call(`UpdateSecurityGroupRuleDescriptions${SUFFIX[direction]}`, input);
  }

  delete(group: Group): Promise<Attempt> {
    return this.call('DeleteSecurityGroup', { GroupId: group.id });
  }
}
