import { z } from 'zod';
import { withDefaults } from '../core/policy/defaults.js';
import { definitionFor, describeProblems } from '../core/policy/input-problems.js';
import { type GivenSettings, type Settings, settingsSchema } from '../core/policy/settings.js';

/** The settings cannot be used. The message has one line for each problem. */
export class SettingsError extends Error {
  override name = 'SettingsError';
  constructor(source: string, problems: readonly string[]) {
    super([`Cannot use ${source}:`, ...problems].join('\n  '));
  }
}

/** What an error calls settings that came from no file. */
export const PROPS = 'the guardrail settings';

const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** Validates what a user wrote, and fills in the defaults. Throws `SettingsError`. */
export function parseSettings(value: unknown, source = PROPS): Settings {
  return withDefaults(checkSettings(value, source));
}

/** The same without the checks' defaults, which would pass for the user's choices if they were parsed again. */
export function checkSettings(value: unknown, source: string): GivenSettings {
  const input = asMeant(settingsSchema, value ?? {});
  const result = settingsSchema.safeParse(input);
  if (!result.success) throw new SettingsError(source, describeProblems(settingsSchema, input, result.error));
  return result.data;
}

/** Rewrites what can have only one meaning. Anything else is left for the schema to refuse. */
function asMeant(schema: z.core.$ZodType, value: unknown): unknown {
  const def = definitionFor(schema, value);
  const word = typeof value === 'string' ? value.trim().toLowerCase() : '';
  switch (def.type) {
    case 'object':
      return isMapping(value) ? fieldsAsMeant(def.shape, value) : value;
    case 'record':
      if (!isMapping(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, asMeant(def.valueType, each)]));
    case 'array':
      return isMapping(value) ? value : [value].flat().map((each) => asMeant(def.element, each));
    case 'enum':
      return Object.values(def.entries).includes(word) ? word : value;
    case 'boolean':
      return BOOLEANS.get(word) ?? value;
    case 'number':
      return /^[+-]?\d+(\.\d+)?$/.test(word) ? Number(word) : value;
    case 'string':
      if (value instanceof Date) return value.toJSON()?.slice(0, 10);
      return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
    default:
      return value;
  }
}

/** A key may be in any letter case, and one with no value counts as not given. */
function fieldsAsMeant(shape: z.core.$ZodShape, given: Record<string, unknown>): Record<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [key, value] of Object.entries(given)) {
    const [name, schema] = Object.entries(shape).find(([each]) => each.toLowerCase() === key.toLowerCase()) ?? [];
    const isRepeat = name !== undefined && name !== key && (name in given || fields.has(name));
    if (!name || !schema || isRepeat) fields.set(key, value);
    else if ((value ?? '') !== '') fields.set(name, asMeant(schema, value));
    else if (value !== undefined) fields.set(name, refusedAsEmpty(schema));
  }
  return Object.fromEntries([...fields].filter(([, value]) => value !== undefined));
}

/** A list or a `match` whose last entry was commented out has no value either. Where an empty one is a mistake, so is that. */
function refusedAsEmpty(schema: z.core.$ZodType): object | undefined {
  const { type } = definitionFor(schema, undefined);
  const empty = type === 'array' ? [] : type === 'record' || type === 'object' ? {} : undefined;
  return z.safeParse(schema, empty).success ? undefined : empty;
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
