import { BadInput } from './bad-input.js';

export interface SizeLimit {
  megabytes: number;
}

/** The most that one file may hold. docs/check.md lists them. */
export interface Limits extends SizeLimit {
  /** A node is one value: a text, a number, a list or a mapping. */
  nodes: number;
}

export const JSON_INPUT: Limits = { megabytes: 128, nodes: 6_000_000 };
/** Parsing YAML takes many times the memory of its text. CloudFormation accepts no template above 1 MB. */
export const YAML_INPUT: Limits = { megabytes: 4, nodes: 1_000_000 };
export const SETTINGS_FILE: Limits = { megabytes: 1, nodes: 100_000 };
export const SOURCE_FILE: SizeLimit = { megabytes: 4 };
export const CA_BUNDLE: SizeLimit = { megabytes: 4 };
export const MAX_DEPTH = 200;
/** In one JSON list or mapping. A mapping with millions of keys takes the parser half a minute. */
export const MAX_ENTRIES = 500_000;

export function mostBytes({ megabytes }: SizeLimit): number {
  return megabytes * 1024 * 1024;
}

export function tooLarge({ megabytes }: SizeLimit, when = ''): BadInput {
  return new BadInput(`is larger than the limit of ${megabytes} MB${when}. Make it smaller.`);
}

export function tooManyNodes({ nodes }: Limits, when = ''): BadInput {
  return new BadInput(`has more than the limit of ${nodes.toLocaleString('en-US')} nodes${when}. Make it smaller.`);
}

export function tooWide(): BadInput {
  const limit = MAX_ENTRIES.toLocaleString('en-US');
  return new BadInput(`has a list or mapping with more than the limit of ${limit} entries. Make it smaller.`);
}

export function tooDeep(advice = 'Look for a bracket that is not closed.'): BadInput {
  return new BadInput(`is nested deeper than the limit of ${MAX_DEPTH} levels. ${advice}`);
}
