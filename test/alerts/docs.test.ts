import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { alertSchema, OUTCOMES } from '../../functions/alerts/alert.js';
import { CHECK_IDS, isLoss } from '../../functions/policy/finding.js';
import { INSTALL, published } from './incidents.js';

const read = (path) => readFileSync(new URL(`../../docs/${path}`, import.meta.url), 'utf8');

it('the example is an alert as it is published, and the reference shows its e-mail', () => {
  const example = JSON.parse(read('examples/alert.json'));
  const install = { ...INSTALL, controlFunctionName: 'SgGuardrail-control' };
  const { json, email } = published(alertSchema.parse(example), install);
  expect(json).toEqual(example);
  expect(read('alerts.md')).toContain(email);
});

it.each([
  ['alerts.md', [...Object.keys(alertSchema.shape), ...OUTCOMES]],
  ['runbook.md', CHECK_IDS.filter((check) => !isLoss({ check }))],
])('%s leaves out no name', (page, names) => {
  const text = read(page);
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});
