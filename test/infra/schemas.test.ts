import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { CORE_SCHEMA, load } from 'js-yaml';
import { expect, it } from 'vitest';
import { JSON_SCHEMAS } from '../../infra/json-schemas.js';

const accepts = (name, value) => addFormats(new Ajv()).validate(JSON_SCHEMAS[name], value);

it('has current files in schemas/ (if not, run npm run schemas)', () => {
  const files = readdirSync('schemas').map((name) => [name, JSON.parse(readFileSync(`schemas/${name}`, 'utf8'))]);
  expect(Object.fromEntries(files)).toEqual(JSON_SCHEMAS);
});

it.each([
  'guardrail.yaml',
  'docs/examples/trial.yaml',
  'docs/examples/overrides.yaml',
  'docs/examples/organization.yaml',
])('lets an editor accept %s', (path) => {
  expect(accepts('settings.schema.json', load(readFileSync(path, 'utf8'), { schema: CORE_SCHEMA }))).toBe(true);
});

it.each([
  { checks: { 'empty-grup': {} } },
  { mode: 'watch' },
  { overrides: [{ match: { groupIds: ['db'] }, reason: 'x' }] },
])('lets an editor flag %j', (settings) => {
  expect(accepts('settings.schema.json', settings)).toBe(false);
});

it('describes the payloads', () => {
  expect(accepts('payload.schema.json', { action: 'pause' })).toBe(true);
  expect(accepts('payload.schema.json', { action: 'pause', minutes: 0 })).toBe(false);
});

it('leaves an alert open to new fields', () => {
  expect(JSON.stringify(JSON_SCHEMAS['alert.schema.json'])).not.toContain('"additionalProperties":false');
  expect(accepts('alert.schema.json', { version: 1 })).toBe(false);
});
