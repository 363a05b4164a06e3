// EC2's XML and CloudTrail's records both use these names for the SDK's members.

/** The irregular ones. The others are added as they are met, since a large page asks a million times. */
const NAMES: Record<string, string> = {
  Entries: 'entrySet',
  Groups: 'groupSet',
  NetworkInterfaces: 'networkInterfaceSet',
  PrefixLists: 'prefixListSet',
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
  NAMES[member] ??= member.charAt(0).toLowerCase() + member.slice(1);
  return NAMES[member];
}
