// EC2's XML and CloudTrail's records both use these names for the SDK's members.

const IRREGULAR: Record<string, string> = {
  Groups: 'groupSet',
  NetworkInterfaces: 'networkInterfaceSet',
  RevokedSecurityGroupRules: 'revokedSecurityGroupRuleSet',
  SecurityGroupRules: 'securityGroupRuleSet',
  SecurityGroups: 'securityGroupInfo',
  Tags: 'tagSet',
  TagSpecifications: 'tagSpecificationSet',
  UnknownIpPermissions: 'unknownIpPermissionSet',
  UserIdGroupPairs: 'groups',
  Vpcs: 'vpcSet',
};

export function wireName(member: string, parent: object): string {
  if (member === 'Description' && 'GroupName' in parent && !('UserId' in parent)) return 'groupDescription';
  return IRREGULAR[member] ?? member.charAt(0).toLowerCase() + member.slice(1);
}
