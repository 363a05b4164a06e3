import type { Group } from '../rules/group.js';
import type { WatchedCall } from '../trail/call.js';

/** The records that were read and are of no use, by the reason. */
export interface PassedOver {
  /** Of other services, and EC2's calls that change no security group. */
  otherCalls: number;
  otherAccounts: number;
  otherRegions: number;
  /** Further copies of a call, as from a second trail. */
  repeats: number;
}

/** What `replay` knows of one region of one account. Times are milliseconds since 1970. */
export interface Past {
  account: string;
  region: string;
  /** Each once, in any order. */
  calls: WatchedCall[];
  /**
   * The time that the logs cover: from the first to the last record of this account and region, or what was looked up.
   * No call is outside it. A call between `until` and `listedAt` may be missing.
   */
  since: number;
  until: number;
  passedOver: PassedOver;

  /** Today's groups. Their rules have ids only if a listing of the rules gave them. */
  groups: Group[];
  listedAt: number;
  /** The groups that a network interface has. Undefined if nothing says, and every group then counts as in use. */
  inUse?: ReadonlySet<string>;
  /** By id. A VPC that no input shows is absent. */
  vpcs: ReadonlyMap<string, { ranges: readonly string[]; dualStack: boolean; isDefault: boolean }>;
  /** The ranges of each list that was read. */
  prefixLists: ReadonlyMap<string, readonly string[]>;
  /** Sentences about the inputs that the user should see, such as a record that could not be read. */
  warnings: string[];
}
