import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { alertSchema, ENDINGS, OUTCOMES, STATES } from '../../core/alerts/alert.js';
import { CHECK_IDS, isLoss } from '../../core/policy/finding.js';
import { SEVERITIES } from '../../core/policy/severity.js';
import { matchesPattern } from '../../sandbox/services/event-pattern.js';
import { alarm } from '../channels/news.js';
import { digest, heldWipe, INSTALL, manyRules, published } from '../sample-alerts.js';

const read = (path) => readFileSync(new URL(`../../docs/${path}`, import.meta.url), 'utf8');

it('the example is an alert as it is published, and the reference shows its e-mail', () => {
  const example = JSON.parse(read('examples/alert.json'));
  const install = { ...INSTALL, controlFunctionName: 'SgGuardrail-control' };
  const { json, email } = published(alertSchema.parse(example), install);
  expect(json).toEqual(example);
  expect(read('alerts.md')).toContain(email);
});

it.each([
  ['alerts.md', [...Object.keys(alertSchema.shape), ...OUTCOMES, ...ENDINGS, ...SEVERITIES]],
  ['runbook.md', CHECK_IDS.filter((check) => !isLoss({ check }))],
])('%s leaves out no name', (page, names) => {
  const text = read(page);
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});

it.each([
  ['what a subscriber gets', (sent) => published(sent).json],
  ['the message as published', (sent) => JSON.parse(published(sent).message.Message)],
])('the one documented filter is on the body, and passes what needs a person now in %s', (_, bodyOf) => {
  const [, section] = /## Filters\n(.*?)\n## /s.exec(read('alerts.md'));
  const policies = [...section.matchAll(/```json\n(.*?)```/gs)].map(([, text]) => JSON.parse(text));
  expect(policies).toHaveLength(1);
  expect(section).toContain('`FilterPolicyScope` to `MessageBody`');
  const passes = (body) => matchesPattern(policies[0], body);

  // Large enough to be cut to size.
  const passed = STATES.flatMap((state) =>
    SEVERITIES.filter((severity) => passes(bodyOf(heldWipe(manyRules(1000), { state, severity })))).map(
      (severity) => `${state} ${severity}`,
    ),
  );
  expect(passed).toEqual(['open warning', 'open critical']);
  expect([digest('breaker', 2500), digest('storm', 2), digest('sweep', 2)].map((sent) => passes(bodyOf(sent)))).toEqual(
    [true, true, false],
  );
  expect([alarm(), alarm({ NewStateValue: 'OK' })].map((text) => passes(JSON.parse(text)))).toEqual([true, false]);
});

it('a filter on the outcome and the kind of digest works on the message as published', () => {
  const policy = { $or: [{ outcome: ['alerted'] }, { digest: { kind: ['breaker'] } }] };
  const sent = [heldWipe(manyRules(1)), digest('breaker', 2), digest('sweep', 2)];
  expect(sent.map((each) => matchesPattern(policy, JSON.parse(published(each).message.Message)))).toEqual([
    true,
    true,
    false,
  ]);
});
