interface ListingSize {
  rules: number;
  groups: number;
}

const ACCOUNT = '111122223333';
const idOf = (prefix: string, n: number): string => `${prefix}-${n.toString(16).padStart(17, '0')}`;
const rangeOf = (n: number): string => `10.${(n >> 16) & 255}.${(n >> 8) & 255}.${n & 255}/32`;
const trafficOf = (n: number): object => ({ IpProtocol: 'tcp', FromPort: 8000 + (n % 50), ToPort: 8000 + (n % 50) });
// One character outside Latin-1 makes the whole text take two bytes a character.
const Tags = [{ Key: 'Team', Value: 'Payments – Zürich' }];

/** What `describe-security-groups` prints for an account with no finding, with each rule in a permission of its own. */
export function largeGroupListing({ rules, groups }: ListingSize): string {
  const perGroup = Math.ceil(rules / groups);
  const SecurityGroups = Array.from({ length: groups }, (_, at) => ({
    GroupId: idOf('sg', at),
    GroupName: `service-${at}`,
    Description: `Access to service ${at}`,
    OwnerId: ACCOUNT,
    VpcId: idOf('vpc', at % 5),
    Tags,
    IpPermissions: Array.from({ length: perGroup }, (_, n) => at * perGroup + n).map((n) => ({
      ...trafficOf(n),
      UserIdGroupPairs: [],
      IpRanges: [{ Description: `From the client ${n}`, CidrIp: rangeOf(n) }],
      Ipv6Ranges: [],
      PrefixListIds: [],
    })),
    IpPermissionsEgress: [],
  }));
  return JSON.stringify({ SecurityGroups }, null, 4);
}
