import type * as Sdk from '@aws-sdk/client-ec2';
import { AwsError } from '../aws-error.js';
import { arn } from '../identity.js';
import { checkedTags, type Direction, invalid, type RuleSpec, type Tags } from './rule.js';
import type { SecurityGroups } from './security-groups.js';
import { PEER_FIELDS, permissionsOf, revokedShape, ruleShape, specsOf, tagList, tagsOf } from './shapes.js';

type RulesRequest = Sdk.AuthorizeSecurityGroupIngressRequest &
  Sdk.RevokeSecurityGroupIngressRequest &
  Sdk.UpdateSecurityGroupRuleDescriptionsIngressRequest;

function missing(parameter: string): AwsError {
  return new AwsError('MissingParameter', `The request must contain the parameter ${parameter}`);
}

function targetOf(groups: SecurityGroups, { GroupId, GroupName }: Sdk.DeleteSecurityGroupRequest): string {
  if (GroupId) return GroupId;
  if (!GroupName) throw missing('groupName or groupId');
  return groups.idByName(GroupName);
}

function rulesOf(groups: SecurityGroups, input: RulesRequest): RuleSpec[] {
  const { IpPermissions = [], IpProtocol = '', FromPort, ToPort, CidrIp } = input;
  const specs = specsOf(IpPermissions, (name) => groups.idByName(name));
  if (CidrIp) specs.push({ protocol: IpProtocol, fromPort: FromPort, toPort: ToPort, peer: CidrIp });
  if (specs.length === 0) throw missing('ipPermissions');
  return specs;
}

function tagsFor(type: string, specifications: Sdk.TagSpecification[] = []): Tags | undefined {
  const [specification] = specifications;
  if (!specification) return undefined;
  if (specifications.length > 1 || specification.ResourceType !== type) {
    throw invalid(`Only one tag specification, for '${type}', is valid for this operation.`);
  }
  if (!specification.Tags?.length) throw invalid('Tag specification must have at least one tag');
  return checkedTags(tagsOf(specification.Tags));
}

function ruleWrites(groups: SecurityGroups, direction: Direction): Record<string, (input: RulesRequest) => object> {
  const suffix = direction === 'ingress' ? 'Ingress' : 'Egress';
  return {
    [`AuthorizeSecurityGroup${suffix}`]: (input) => {
      const id = targetOf(groups, input);
      const tags = tagsFor('security-group-rule', input.TagSpecifications);
      const specs = rulesOf(groups, input).map((spec) => ({ ...spec, tags }));
      const added = groups.authorize(id, direction, specs);
      return { Return: true, SecurityGroupRules: added.map((rule) => ruleShape(groups.get(id), rule, groups.network)) };
    },
    [`RevokeSecurityGroup${suffix}`]: (input) => {
      const id = targetOf(groups, input);
      const { revoked, unknown } = input.SecurityGroupRuleIds?.length
        ? { revoked: groups.revokeByIds(id, direction, input.SecurityGroupRuleIds), unknown: [] }
        : groups.revoke(id, direction, rulesOf(groups, input));
      return {
        Return: true,
        UnknownIpPermissions: unknown.length > 0 ? permissionsOf(unknown) : undefined,
        RevokedSecurityGroupRules: revoked.map((rule) => revokedShape(id, rule)),
      };
    },
    [`UpdateSecurityGroupRuleDescriptions${suffix}`]: (input) => {
      const byId = input.SecurityGroupRuleDescriptions?.map((one) => ({
        id: one.SecurityGroupRuleId ?? '',
        description: one.Description,
      }));
      groups.redescribe(targetOf(groups, input), direction, byId ?? rulesOf(groups, input));
      return { Return: true };
    },
  };
}

function modification({
  SecurityGroupRuleId,
  SecurityGroupRule = {},
}: Sdk.SecurityGroupRuleUpdate): RuleSpec & { id: string } {
  const [peer, ...more] = Object.values(PEER_FIELDS).flatMap((field) => SecurityGroupRule[field] ?? []);
  if (!peer || more.length > 0) throw invalid('A rule needs exactly one peer.');
  const { IpProtocol = '', FromPort: fromPort, ToPort: toPort, Description: description } = SecurityGroupRule;
  return { id: SecurityGroupRuleId ?? '', protocol: IpProtocol, fromPort, toPort, peer, description };
}

/** EC2's write actions, which take and give the SDK's shapes. */
export function writes(groups: SecurityGroups): Record<string, (input: never) => object> {
  return {
    ...ruleWrites(groups, 'ingress'),
    ...ruleWrites(groups, 'egress'),
    ModifySecurityGroupRules: (input: Sdk.ModifySecurityGroupRulesRequest) => {
      groups.modify(targetOf(groups, input), (input.SecurityGroupRules ?? []).map(modification));
      return { Return: true };
    },
    CreateSecurityGroup: (input: Sdk.CreateSecurityGroupRequest & { GroupDescription?: string }) => {
      const description = input.GroupDescription ?? input.Description;
      if (!input.GroupName || !description) throw missing(input.GroupName ? 'groupDescription' : 'groupName');
      const tags = tagsFor('security-group', input.TagSpecifications);
      const GroupId = groups.create({ name: input.GroupName, description, vpcId: input.VpcId, tags });
      const SecurityGroupArn = arn('ec2', `security-group/${GroupId}`, groups.network.place);
      return { Return: true, GroupId, SecurityGroupArn, Tags: tags && tagList(tags) };
    },
    DeleteSecurityGroup: (input: Sdk.DeleteSecurityGroupRequest) => {
      const GroupId = targetOf(groups, input);
      groups.delete(GroupId);
      return { Return: true, GroupId };
    },
    CreateTags: ({ Resources = [], Tags }: Sdk.CreateTagsRequest) => {
      const added = checkedTags(tagsOf(Tags));
      for (const id of Resources) groups.retag(id, (tags) => ({ ...tags, ...added }));
      return { Return: true };
    },
    DeleteTags: ({ Resources = [], Tags }: Sdk.DeleteTagsRequest) => {
      const stays = ({ Key }: Sdk.Tag): boolean => Tags?.every((gone) => gone.Key !== Key) ?? false;
      for (const id of Resources) groups.retag(id, (tags) => tagsOf(tagList(tags).filter(stays)));
      return { Return: true };
    },
  };
}
