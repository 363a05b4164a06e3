import type { Group } from '../rules/group.js';
import { DAY } from '../time.js';
import type { WatchedCall } from '../trail/call.js';

/** The records that were read and are of no use, by the reason. */
export interface PassedOver {
  /** Of other services, and EC2's calls that change no security group. */
  otherCalls: number;
  otherAccounts: number;
  otherRegions: number;
  /** Further copies of a call, as from a second trail. */
  repeats: number;
  /** Calls to security groups whose records are malformed. */
  unreadable: number;
}

/** What `replay` knows of one region of one account. Times are milliseconds since 1970. */
export interface Past {
  account: string;
  region: string;
  /** Each once, in any order. */
  calls: WatchedCall[];
  /**
   * The time that the logs cover: from the first to the last record of this account and region, or what was looked up or stated.
   * No call is outside it. A call between `until` and `listedAt` may be missing.
   */
  since: number;
  until: number;
  /** Where the answer starts, if that is after `since`. The calls before it still say what the groups had. */
  reportedSince?: number;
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

/** A listing that is further than this from the logs is not taken for the state in which they end. */
const LONGEST_GAP = DAY;

export function listingFitsLogs({ since, until, listedAt }: Past): boolean {
  return listedAt <= until + LONGEST_GAP && listedAt >= since - LONGEST_GAP;
}

/** The logs are taken to be whole up to here. */
export function endOf(past: Past): number {
  return listingFitsLogs(past) ? Math.max(past.until, past.listedAt) : past.until;
}
