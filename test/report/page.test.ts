import { describe, expect, it } from 'vitest';
import { axisOf } from '../../cli/report/html/axis.js';
import { reportPage } from '../../cli/report/html/page.js';
import {
  at,
  change,
  extrasFilledWith,
  group,
  largeReport,
  offices,
  pageOf,
  replace,
  report,
  reportFilledWith,
  sampleReport,
  tcp,
} from './sample.js';

const textOf = (page) =>
  page
    .replace(/<(style|script)>.*?<\/\1>/gs, '')
    .replace(/<\/?(b|bdi|code|em|q|strong)>/g, '')
    .replace(/(<[^>]*>)+/g, ' ');
const textOfChanges = (...changes) => textOf(pageOf(report([group('sg-1', 'db', { changes })])));

it.each([
  'Changes 9 and 1 failed call Incidents 2 in 2 groups Restores 1 Minutes of lost traffic 5,760',
  'Of 1 incident held by mode: alert, it would have put 1 right in full',
  'The ledger of 2026-11-03 could not be read',
  '1 added rule opened a sensitive port, in public-alb',
  '2026-10-13 09:36:00 Revoke: 2 rules removed by role/deploy (run-7) with Terraform',
  'Both back after 2 s, by the guardrail',
  'Authorize failed: InvalidParameterValue',
  'Incident inc-db: A deploy revoked 2 rules',
  'open to the internet for 4 min 10 s',
  '1 rule gone for 4 days, still gone when the period ended',
  'Held by alert-mode: The guardrail is in alert mode',
  'Operator’s pause by user/alice in the console, as stated',
  'Reason given: Moving to the new VPC',
  'Address 198.51.100.7',
])('the page says: %s', (words) => {
  expect(textOf(pageOf(sampleReport()))).toContain(words);
});

it('an empty report says so, and does not vouch for what was unreadable', () => {
  expect(textOf(pageOf(report([])))).toContain('No changes and no incidents were found in this period.');
  expect(textOf(pageOf(report([], { warnings: ['A day is missing.'] })))).toContain('in what could be read');
});

it('two seconds of lost traffic do not read as none', () => {
  expect(textOf(pageOf(report([], { totals: { lostSeconds: 2 } })))).toContain('traffic &lt; 0.1 2 s');
});

it('a caller of another account is not mistaken for one of this account', () => {
  const caller = { arn: 'arn:aws:iam::444455556666:role/deploy' };
  expect(textOfChanges(change('create', at(1), { caller }))).toContain(`by ${caller.arn}`);
});

it('a hypothetical page claims no restore, and has its sections before the timelines', () => {
  const sections = [{ title: 'Who emptied groups', columns: ['Caller'], rows: [['bob']] }];
  const text = textOf(pageOf(sampleReport(), { hypothetical: true, sections }));
  expect(text).toMatch(/Would have restored 1 .* Who emptied groups Caller bob Timelines/);
  expect(text).toContain('failed-replace: would have been restored');
  expect(text).toContain('empty-group: would have been alerted');
});

describe('long lists of rules', () => {
  it('a replace shows what differs', () => {
    const before = offices(60);
    const text = textOfChanges(...replace(1, before, [...before.slice(0, 59), tcp(443, '10.20.0.0/24')]).changes);
    expect(text).toContain('10.8.59.0/24 Office 59 still gone');
    expect(text).toContain('and 57 more (CSV and JSON have all) 59 rules back after 4 s');
    expect(text).toContain('10.20.0.0/24 59 rules that had been removed at 2026-10-02 00:00:00');
  });

  it('a rule that is open to the internet is listed even when it only came back', () => {
    const ssh = tcp(22, '0.0.0.0/0');
    const [revoke, authorize] = replace(1, [...offices(59), ssh]).changes;
    expect(textOfChanges(revoke, { ...authorize, openToWorld: [{ rule: ssh }] })).toContain(
      'tcp 22 from 0.0.0.0/0 still open to the internet',
    );
  });

  it('says how many of the rules that were cut are still gone', () => {
    const before = offices(60);
    expect(textOfChanges(...replace(1, before, before.slice(0, 10)).changes)).toContain(
      '40 more, 30 of them still gone',
    );
  });

  it('a change takes about a kilobyte', () => {
    expect(pageOf(largeReport(30)).length / (30 * 36)).toBeLessThan(1100);
  });

  it('a page comes in small parts, even where one group has all the changes', () => {
    const changes = Array.from({ length: 3000 }, () => change('authorize', at(1), { added: offices(3) }));
    const lengths = Array.from(reportPage(report([group('sg-1', 'db', { changes })])), ({ length }) => length);
    expect(lengths.reduce((sum, length) => sum + length)).toBeGreaterThan(1_500_000);
    expect(Math.max(...lengths)).toBeLessThan(200_000);
  });
});

it.each([
  ['accepted', 'still gone when the incident was accepted at 2026-10-03'],
  ['expired', 'still gone when the incident expired at 2026-10-03'],
])('does not let the end of an incident that was %s pass for the return of its rules', (cutBy, words) => {
  const gaps = [{ from: at(1), until: at(2), cutBy, rules: offices(2), incidentId: 'inc-1' }];
  expect(textOf(pageOf(report([group('sg-1', 'db', { gaps })])))).toContain(words);
});

it('does not call a rule gone when later changes were not read', () => {
  const text = textOfChanges(change('revoke', at(1), { removed: offices(1), followedUntil: at(2) }));
  expect(text).toContain('Not seen to come back Followed until 2026-10-03');
});

describe("users' text", () => {
  const filledWith = (text) => pageOf(reportFilledWith(text), extrasFilledWith(text));
  const skeleton = (page) => page.replace(/[^<>"']/g, '');

  it.each(['</title></script><img src=x onerror=alert(1)>', '" onfocus="alert(1)', "' x='", '<!--'])(
    '%s adds no markup in any field',
    (text) => {
      expect(skeleton(filledWith(text))).toBe(skeleton(filledWith('plain')));
    },
  );

  it('loses its control and bidi marks, and its entities stay as typed', () => {
    const page = filledWith('a\u202e\u001b&lt;');
    expect(page).toContain('a\ufffd\ufffd&amp;lt;');
    expect([...page].filter((letter) => '\u202e\u001b'.includes(letter))).toEqual([]);
  });
});

describe('the time axis', () => {
  it.each([
    [at(0, 3600), ['Oct 1', '00:15', '00:30', '00:45', '01:00']],
    [at(7), ['Oct 1', 'Oct 4', 'Oct 6', 'Oct 8']],
    [at(90), ['Oct 1', 'Nov 1', 'Dec 1', 'Dec 30']],
    [at(730), ['Oct 2026', 'Sep 2027', 'Feb 2028', 'Sep 2028']],
    [at(0), ['Oct 1', 'Oct 1']],
  ])('until %s has round labels', (until, labels) => {
    const { ends, ticks } = axisOf({ since: at(0), until });
    expect([ends.since, ...ticks.flatMap(({ label }) => label ?? []), ends.until]).toEqual(labels);
  });

  it('starts a gap from before the period at its edge', () => {
    expect([at(-5), at(45), at(95)].map(axisOf({ since: at(0), until: at(90) }).place)).toEqual([0, 50, 100]);
  });
});
