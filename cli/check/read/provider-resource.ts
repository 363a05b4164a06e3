import type { Direction } from '../../../core/rules/rule.js';
import type { Change, Place } from '../model.js';
import type { Locals } from './terraform-references.js';
import type { Attributes } from './values.js';

export type Kind =
  | 'group'
  | 'group-lookup'
  | 'rule'
  | 'ingress-rule'
  | 'egress-rule'
  | 'exclusive'
  | 'vpc'
  | 'vpc-ipv6'
  | 'prefix-list'
  | 'prefix-list-lookup'
  | 'prefix-list-entry';

/** A resource of the AWS provider, with Terraform's attribute names. An id that is not known yet is an address. */
export interface Resource {
  kind: Kind;
  tool: 'terraform' | 'pulumi';
  place: Place;
  change: Change;
  before?: Attributes;
  after?: Attributes;
  /** For a group, the directions whose rules it declares itself. The others only mirror what EC2 holds. */
  inline: Direction[];
  secret: boolean;
  /** The input may leave out some of the group's rule resources. */
  partial?: boolean;
  /** The tool lets go of what `before` describes, and leaves it in AWS. */
  forgets?: boolean;
  isDefaultGroup?: boolean;
}

export interface ReadOptions {
  /** Also read what is deployed now. */
  withBefore?: boolean;
  source?: Locals;
}
