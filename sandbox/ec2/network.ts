import { AwsError } from '../aws-error.js';
import { HOME } from '../identity.js';
import { type CanonicalRule, peerKind } from './rule.js';

export const DEFAULT_VPC = 'vpc-0def0000000000001';
export const IPV4_VPC = 'vpc-0a1b2c3d4e5f60004';
export const DUAL_STACK_VPC = 'vpc-0a1b2c3d4e5f60046';

type Family = 'ipv4' | 'ipv6';

interface PrefixList {
  family: Family;
  /** What a rule that names the list weighs against the quota. */
  maxEntries: number;
  ranges: string[];
}

/** A group of another account, reached over a peering. */
interface PeeredGroup {
  account: string;
  vpcId: string;
  peeringId: string;
  /** Our end of the peering. */
  peeredWith: string;
  /** False once the peering is deleted: rules that name the group are then stale. */
  active: boolean;
}

/** What surrounds the security groups. Tests change it directly, since none of it raises an event. */
export class Network {
  readonly vpcs = new Map([
    [DEFAULT_VPC, { dualStack: false }],
    [IPV4_VPC, { dualStack: false }],
    [DUAL_STACK_VPC, { dualStack: true }],
  ]);
  readonly prefixLists = new Map<string, PrefixList>();
  readonly peeredGroups = new Map<string, PeeredGroup>();
  /** The network interface that has each group in use, by group id. */
  readonly interfaces = new Map<string, string>();
  /** Two accounts that start from different numbers give different ids. */
  idsIssued = 0;

  constructor(readonly place = HOME) {}

  /** Looks random and sorts in no order, but is the same in every run. */
  newId(prefix: string): string {
    const scattered = BigInt.asUintN(64, BigInt(++this.idsIssued) * 0x9e3779b97f4a7c15n);
    return [prefix, scattered.toString(16).padStart(17, '0')].join('-');
  }

  addPrefixList(maxEntries: number, family: Family = 'ipv4', ranges: string[] = []): string {
    const id = this.newId('pl');
    this.prefixLists.set(id, { family, maxEntries, ranges });
    return id;
  }

  addPeeredGroup(account: string, peeredWith = IPV4_VPC): string {
    const id = this.newId('sg');
    const [vpcId, peeringId] = [this.newId('vpc'), this.newId('pcx')];
    this.peeredGroups.set(id, { account, vpcId, peeringId, peeredWith, active: true });
    return id;
  }

  deletePeering(groupId: string): void {
    const peered = this.peeredGroups.get(groupId);
    if (!peered) throw new Error(`${groupId} is not behind a peering.`);
    peered.active = false;
  }

  setInUse(groupId: string, inUse: boolean): void {
    if (inUse) this.interfaces.set(groupId, this.newId('eni'));
    else this.interfaces.delete(groupId);
  }

  vpc(id: string): { dualStack: boolean } {
    const vpc = this.vpcs.get(id);
    if (!vpc) throw new AwsError('InvalidVpcID.NotFound', `The vpc ID '${id}' does not exist`);
    return vpc;
  }

  prefixList(id: string): PrefixList {
    if (!/^pl-[0-9a-f]{8,17}$/.test(id)) throw new AwsError('InvalidPrefixListId.Malformed', `Invalid id: "${id}"`);
    const list = this.prefixLists.get(id);
    if (!list) throw new AwsError('InvalidPrefixListID.NotFound', `The prefix list ID '${id}' does not exist`);
    return list;
  }

  /** How much of one family's quota the rules take. */
  weight(rules: readonly CanonicalRule[], family: Family): number {
    return rules.reduce((sum, { peer }) => {
      const list = this.prefixLists.get(peer);
      if (list) return sum + (list.family === family ? list.maxEntries : 0);
      return sum + Number([family, 'group'].includes(peerKind(peer)));
    }, 0);
  }
}
