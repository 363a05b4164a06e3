import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';

type Issue = z.core.$ZodIssue;
type Schema = z.core.$ZodType;
type Path = readonly PropertyKey[];

const MOST_PROBLEMS = 20;
/** Too short for a webhook URL that was pasted in the wrong place to show its secret. */
const LONGEST_QUOTE = 40;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

/** One line for each problem, with its path and the nearest valid spelling. No value of the input is repeated. */
export function describeProblems(schema: Schema, input: unknown, error: { issues: readonly Issue[] }): string[] {
  const lines = error.issues.flatMap((issue) => describe(issue, issue.path, schema, input));
  if (lines.length <= MOST_PROBLEMS) return lines;
  return [...lines.slice(0, MOST_PROBLEMS), `And ${lines.length - MOST_PROBLEMS} more problems.`];
}

/** The candidate that `word` is probably a misspelling of. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
  const typed = letters(word.slice(0, 256));
  const scored = candidates
    .map((candidate) => ({ candidate, valid: letters(candidate) }))
    .map(({ candidate, valid }) => ({ candidate, valid, edits: distance(typed, valid) }))
    .sort((a, b) => a.edits - b.edits);
  const close = scored.find(({ valid, edits }) => edits <= Math.max(valid.length > 3 ? 2 : 1, valid.length / 3));
  return (close ?? scored.find(({ valid }) => typed.length > 3 && valid.includes(typed)))?.candidate;
}

/** The schema that judges `value`, without its wrappers, and for a union the member that fits. */
export function definitionFor(schema: Schema, value: unknown): z.core.$ZodTypes['_zod']['def'] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return definitionFor(def.innerType, value);
  if (def.type !== 'union') return def;
  const tag = 'discriminator' in def ? String(def.discriminator) : undefined;
  const fits = ({ _zod }: Schema): boolean =>
    tag ? !!_zod.propValues?.[tag]?.has(valueAt(value, [tag]) as string) : _zod.def.type === 'array';
  const member = def.options.find(fits);
  return member ? definitionFor(member, value) : def;
}

function describe(issue: Issue, path: Path, schema: Schema, input: unknown): string[] {
  const subject = pathText(path);
  const value = valueAt(input, path);
  // Our schemas' own messages start in lower case, and zod's do not.
  const own = /^[a-z]/.test(issue.message) ? issue.message : undefined;
  if (issue.code === 'unrecognized_keys') {
    const keys = keysAt(schema, input, path);
    const hint = (key: string): string => suggestion(key, keys) || ` Use ${oneOf(keys)}.`;
    return issue.keys.map((key) => `${pathText([...path, key])} ${own ?? 'is not a known key'}.${hint(key)}`);
  }
  if (own) return [`${subject}${/^(must|is|belongs) /.test(own) ? '' : ':'} ${own}.`];
  const choices = issue.code === 'invalid_value' ? issue.values : 'options' in issue ? issue.options : undefined;
  if (Array.isArray(choices)) {
    const words = choices.map(String);
    return [`${subject} must be ${oneOf(words)}.${typeof value === 'string' ? suggestion(value, words) : ''}`];
  }
  switch (issue.code) {
    case 'invalid_type': {
      if (value === undefined && path.length > 0) return [`${subject} is required.`];
      const [firstKey] = keysAt(schema, input, path);
      const hint = value === null ? ', not empty' : firstKey ? `, such as { ${firstKey}: … }` : '';
      return [`${subject} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${hint}.`];
    }
    case 'too_small':
      if (issue.origin !== 'number' && issue.minimum === 1) return [`${subject} must not be empty.`];
      return [`${subject} must ${limit('at least', issue.minimum, issue.origin)}.`];
    case 'too_big':
      return [`${subject} must ${limit('at most', issue.maximum, issue.origin)}.`];
    case 'invalid_key':
      return issue.issues.map((inner) => `${subject}: the key ${inner.message}.`);
    case 'invalid_union':
      return (issue.errors.at(-1) ?? []).flatMap((inner) => describe(inner, [...path, ...inner.path], schema, input));
    default:
      return [`${subject}: ${issue.message}.`];
  }
}

function limit(bound: string, size: number | bigint, origin: string): string {
  if (origin === 'string') return `have ${bound} ${size} characters`;
  return origin === 'array' ? `have ${bound} ${size} entries` : `be ${bound} ${size}`;
}

function suggestion(word: string, candidates: readonly string[]): string {
  const meant = nearest(word, candidates);
  return meant ? ` Did you mean ${meant}?` : '';
}

function oneOf(words: readonly string[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);
}

function keysAt(schema: Schema, value: unknown, [step, ...rest]: Path): string[] {
  const def = definitionFor(schema, value);
  if (step === undefined) return def.type === 'object' ? Object.keys(def.shape) : [];
  const child = def.type === 'object' ? def.shape[String(step)] : def.type === 'array' ? def.element : undefined;
  return child ? keysAt(child, valueAt(value, [step]), rest) : [];
}

function valueAt(input: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Record<PropertyKey, unknown> | null | undefined)?.[step], input);
}

function pathText(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${keyText(String(step))}`));
  return steps.join('').replace(/^\./, '') || 'The input';
}

function keyText(key: string): string {
  // No key of ours has such a run, and a routing key that was pasted in the wrong place does.
  const masked = key.replace(/(?=[a-z]{0,31}\d)[a-z\d]{32,}/gi, '…');
  const short = masked.length > LONGEST_QUOTE ? `${masked.slice(0, LONGEST_QUOTE)}…` : masked;
  return /^[\w$-]+$/.test(short) ? short : `"${short.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '?')}"`;
}
