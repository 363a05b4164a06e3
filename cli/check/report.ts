import type { Finding } from '../../functions/policy/finding.js';
import type { Place, Unresolved } from './model.js';

/** A finding as in an alert, with the resource to change and the way to change it. */
export interface PlacedFinding extends Finding, Place {
  /** The group's address, or its id where the input does not define it. */
  group: string;
  groupId?: string;
  /** The other resources concerned. */
  related: Place[];
  /** In a template, when the finding applies. */
  condition?: string;
  /** In a template, the parameters that were taken at their defaults. */
  defaults?: string[];
  fix: string;
}

/** Worth knowing, and no reason to fail a build. */
export interface Note extends Place {
  note: 'interruption' | 'handover' | 'undeclared-rules' | 'vpc-unknown';
  message: string;
  fix: string;
}

/** What `--format json` prints. Scripts depend on these names. */
export interface Report {
  version: 1;
  groups: number;
  rules: number;
  findings: PlacedFinding[];
  notes: Note[];
  unresolved: Unresolved[];
}
