import type { BlindSpot } from '../../core/ledger/blind-spots.js';
import type { Change } from '../../core/ledger/change.js';
import type { Entry } from '../../core/ledger/entry.js';
import type { Rule, Tags } from '../../core/rules/rule.js';
import type { UnreadableFile } from '../store/ledger-files.js';

// The answers that come from the ledger. Times are ISO 8601.

export interface LedgerAnswer {
  /** Only if the request reaches further back: when the ledger began, or `historyDays` ago. */
  keptSince?: string;
  unreadable: UnreadableFile[];
  /** On the first page. */
  blindSpots: BlindSpot[];
  /** Prefix lists that reach a sensitive port and cannot be read, and so count as the internet. */
  unreadLists?: string[];
}

export interface ChangesPage extends LedgerAnswer {
  /** Newest first. A page may be empty and still have a `nextToken`. */
  changes: Change[];
  /** With `openToWorld`, on the first page: what is open at this moment, which may be older than any change. */
  openNow?: { groupId: string; groupName: string; rules: Rule[] }[];
  nextToken?: string;
}

export interface LedgerPage extends LedgerAnswer {
  /** Each group's newest first, alerts included. They reach beyond the period, to show the incidents at its two ends. */
  entries: Entry[];
  /** The keys of those of their rules that open a sensitive port to the internet. */
  exposures: string[];
  /** Where the entries end, unless that is now. */
  readUntil?: string;
  nextToken?: string;
}

export interface Shown extends LedgerAnswer {
  groupId: string;
  groupName: string;
  vpcId?: string;
  /** As the latest snapshot before `at` has them. */
  tags: Tags;
  at: string;
  rules: Rule[];
  /** The group had been deleted by then. Without a time in the request, `rules` are its last ones. */
  deletedAt?: string;
  /** Why the rules may have been others, in sentences. */
  doubts: string[];
}
