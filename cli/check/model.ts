import { rulesOf } from '../../core/model/known-rules.js';
import type { GroupInfo } from '../../core/rules/group.js';
import { GROUP_ID } from '../../core/rules/group.js';
import type { Direction, Peer, Rule } from '../../core/rules/rule.js';
import type { Condition } from './condition.js';

// What every reader produces, and all that the predictions see.

export type Tool = 'terraform' | 'pulumi' | 'cloudformation';

export interface Place {
  file: string;
  line?: number;
  /** A Terraform address, a logical id, a Pulumi URN, or a group's id and name. */
  address: string;
  /** The address that a `moved` block of this plan takes it from. */
  movedFrom?: string;
}

export interface Unresolved extends Place {
  reason: string;
}

/** One rule, and where the input has it. */
export interface Declared {
  rule: Rule;
  place: Place;
  /** Only in a template: the rule exists under this condition. */
  when?: { label: string; holds: Condition };
  /** Only in a template: the parameters whose defaults went into the rule. */
  defaults?: string[];
  askedPorts?: { fromPort: number; toPort: number };
  /** Why EC2 would reject it, although its traffic is clear. */
  fault?: string;
}

/** Something that stands for one rule or more, and could not be read as such. */
export interface Doubt {
  place: Place;
  reason: string;
  direction?: Direction;
  peerKind?: Peer['kind'];
  /** Every value is known, and EC2 would reject them. */
  invalid?: boolean;
}

/** A template alone does not say what is deployed, so its change is `unknown`. */
export type Change = 'none' | 'unknown' | 'create' | 'update' | 'delete' | 'delete-then-create' | 'create-then-delete';

/** A resource's share in one direction of one group. */
export interface Owner {
  place: Place;
  tool: Tool;
  direction: Direction;
  /** The group's own list, a rule resource with a list of peers or with one, or a resource that only revokes. */
  form: 'inline' | 'list' | 'single' | 'purge';
  change: Change;
  before: Rule[];
  after: Declared[];
  doubts: Doubt[];
  /** EC2's id of its rule, if it has only one. */
  ruleId?: string;
  /** Only in a template: its rules stay when the resource is deleted. */
  isRetained?: boolean;
}

/** One direction of an `aws_vpc_security_group_rules_exclusive`, which revokes every rule whose id it does not list. */
export interface Exclusive extends Pick<Owner, 'place' | 'tool' | 'direction'> {
  /** The ids that EC2 holds now, if the resource exists already. */
  held?: string[];
  listed: string[];
  /** How many further ids it lists, which rules get only in this deploy. */
  toCome: number;
}

/** What one resource, or one entry of a listing, says about a group. */
export interface Sighting {
  /** The group's id or, until it has one, the address that stands for it within this file. */
  id: string;
  place: Place;
  /**
   * `defined`: the input has the group itself. `gone`: it is destroyed or replaced. `mentioned`: the input only has
   * rules for it. `unidentified`: not even that; it is some group, which could be any of the others.
   */
  role: 'defined' | 'gone' | 'mentioned' | 'unidentified';
  info?: Omit<GroupInfo, 'id'>;
  /** The input holds every rule of the group. */
  complete?: boolean;
  /** The rules that EC2 was seen to hold. */
  existing?: Declared[];
  owners?: Owner[];
  doubts?: Doubt[];
  /** Its rules hold a value that must not be printed. */
  secret?: boolean;
  /** For a group that is replaced, what stands for the new one. */
  successor?: string;
  /** It is deleted before its successor is created. */
  isDeletedFirst?: boolean;
  /** The resource takes over the default group of a VPC that exists, which revokes all of that group's rules. */
  adoptsDefault?: boolean;
  exclusives?: Exclusive[];
}

/** What one resource, or one entry of a listing, says about a prefix list. */
export interface PrefixList {
  id: string;
  file: string;
  ranges: string[];
  /** Ranges that the deploy takes out of it. */
  dropped?: string[];
  /** It has no other range. */
  isWhole?: boolean;
  /** The deploy adds a range that is not known yet. */
  gainsUnknown?: boolean;
  /** It is how the account has the list now, and a deploy may change that. */
  isLookup?: boolean;
  secret?: boolean;
  family?: 'ipv4' | 'ipv6';
  /** How many rules of the quota a reference to it takes. */
  weight?: number;
}

export interface Vpc {
  id: string;
  file: string;
  dualStack: Condition;
}

export interface NestedStack {
  place: Place;
  /** The path or URL of its template, as far as that is known. */
  template: string;
  /** `value` is absent if it is not known. `isPassed` is false if it rests on a default of the parent's. */
  parameters: Record<string, { value?: string; isPassed: boolean }>;
}

export interface Reading {
  sightings: Sighting[];
  vpcs: Vpc[];
  prefixLists: PrefixList[];
  /** What could not be read and belongs to no one group. */
  unresolved: Unresolved[];
  nested?: NestedStack[];
  /** Reads a template again, as a nested stack that is given these parameters. */
  asNested?(file: string, parameters: NestedStack['parameters']): Reading;
  /** The same resources as they are deployed now. It is read only when asked for. */
  before?: Reading;
}

export interface Input extends Reading {
  /** It is the `file` of this input's places. */
  file: string;
  /** For one of several inputs in a file: that file, and the line if the input has only one. */
  origin?: { file: string; line?: number };
  /** A `state` is Terraform's, and an `export` is Pulumi's state. */
  format: 'plan' | 'state' | 'preview' | 'export' | 'template' | 'listing';
}

/** An id means the same in every file, and an address only in its own. */
export function scoped(id: string, file: string): string {
  return isRealId(id) ? id : `${file}\n${id}`;
}

export function isRealId(id: string): boolean {
  return /^(sg|vpc|pl)-\w+$/.test(id);
}

/** The ids of the groups that a deploy takes to exist already. */
export function existingGroups({ sightings }: Reading): Map<string, Sighting> {
  return new Map(sightings.filter(({ id }) => GROUP_ID.test(id)).map((sighting) => [sighting.id, sighting]));
}

export function everyRule({ existing = [], owners = [] }: Sighting): Rule[] {
  return [...rulesOf(existing), ...owners.flatMap(({ before, after }) => [...before, ...rulesOf(after)])];
}
