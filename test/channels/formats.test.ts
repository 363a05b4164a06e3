import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { theRest } from '../../core/alerts/next-steps.js';
import { ACCOUNT, REGION } from '../../sandbox/identity.js';
import { digest, hostileAlert, hostileText, incident, manyRules, published } from '../sample-alerts.js';
import { alarm, closed, groupOf, opened } from './news.js';
import { ALL_CHANNELS, switchboard } from './switchboard.js';

const { groupId } = groupOf(1);
const large = opened(1, 0, { missing: manyRules(1000, { description: '界'.repeat(255) }) });

describe('Teams', () => {
  it('shows the outcome, the commands and the rules, and links to the group', async () => {
    const { teams, deliver } = switchboard();
    await deliver(opened(1));
    const lines = teams.shown()[0].split('\n');
    expect(lines[0]).toBe(`🔴 Not restored: service-1 (${groupId}) lacks 1 rule`);
    expect(lines).toEqual(expect.arrayContaining([...published(opened(1)).commands, '- tcp 5432 from 10.0.0.0/24']));
    expect(teams.posted[0].actions[0].url).toContain(`SecurityGroup:groupId=${groupId}`);
  });

  it.each([
    ['1,000 rules', large, /lacks 1000 rules.*restore inc-.*and \d+ more.*sg-guardrail diff/s],
    ['2,500 groups', digest('sweep', 2500), /findings in 2500 of 2500.*and \d+ more.*--live/s],
  ])('is told the true count of %s, and how to get the rest', async (_, alert, expected) => {
    const { teams, deliver } = switchboard();
    await deliver(alert);
    expect(teams.shown()).toEqual([expect.stringMatching(expected)]);
  });
});

it("PagerDuty's key is the incident's id, and its details hold the commands", async () => {
  const { pager, deliver } = switchboard();
  await deliver(opened(1));
  const [{ dedup_key, payload }] = pager.pages[0].triggers;
  expect(dedup_key).toBe(incident(1));
  expect(payload).toMatchObject({ severity: 'critical', source: `${ACCOUNT}/${REGION}`, component: groupId });
  expect(payload.summary).toContain(`Not restored: service-1 (${groupId})`);
  for (const command of published(opened(1)).commands) expect(payload.custom_details.details).toContain(command);
});

describe('Security Hub', () => {
  it('has a finding on the group while the incident is open, which keeps its severity and its beginning', async () => {
    const { hub, deliver, advance } = switchboard();
    await deliver(opened(1, 0, { severity: 'warning' }));
    const [first] = hub.active();
    expect(first.FindingProviderFields.Severity.Label).toBe('MEDIUM');
    expect(first.Resources).toEqual([
      { Type: 'AwsEc2SecurityGroup', Id: `arn:aws:ec2:${REGION}:${ACCOUNT}:security-group/${groupId}` },
    ]);
    await advance(60);
    for (const alert of [opened(1, 30), closed(1, 40)]) await deliver(alert);
    expect([...hub.findings.values()]).toMatchObject([
      {
        RecordState: 'ARCHIVED',
        CreatedAt: first.CreatedAt,
        FindingProviderFields: { Severity: { Label: 'CRITICAL' } },
      },
    ]);
  });

  it.each([
    ['what was closed from the start', opened(1, 0, { outcome: 'restored', state: 'closed' })],
    ["another account's incident", opened(1, 0, { account: '999999999999' })],
    ["another region's incident", opened(1, 0, { region: 'ap-south-1' })],
  ])('has none for %s', async (_, alert) => {
    const { hub, deliver, setAside } = switchboard();
    await deliver(alert);
    expect([hub.findings.size, setAside]).toEqual([0, []]);
  });
});

it('every format keeps within its limits, and keeps text as text, whatever is on the topic', async () => {
  const paging = hostileAlert.map((alert) => ({ ...alert, account: ACCOUNT, region: REGION, severity: 'critical' }));
  const anything = fc.oneof(
    { weight: 4, arbitrary: paging.map((alert) => JSON.stringify(published(alert).json)) },
    hostileText.map((text) =>
      alarm({ AlarmDescription: text.repeat(20), NewStateReason: `${text} {{DATE(2027-01-01T00:00:00Z)}}` }),
    ),
    hostileText.map((text) => `[link](https://example.com) <at>all</at> ${text}`.repeat(20)),
  );
  const seen = { pages: 0, findings: 0 };
  const property = fc.asyncProperty(anything, hostileText, async (message, subject) => {
    const { teams, pager, hub, deliver, setAside } = switchboard({ ...ALL_CHANNELS, slackWebhookSecret: undefined });
    await deliver(message, subject);
    expect([teams.posted.length, teams.failedRuns, setAside]).toEqual([1, [], []]);
    // A text block is Markdown, and a text run is not.
    expect(new Set(teams.posted[0].body.map(({ type }) => type))).toEqual(new Set(['RichTextBlock']));
    expect(teams.shown()[0]).not.toContain('{{');

    const pages = pager.pages.map(({ triggers }) => triggers[0].payload);
    const findings = hub.active();
    const lines = [...pages.map(({ summary }) => summary), ...findings.map(({ Title }) => Title)];
    const texts = [
      teams.shown()[0],
      ...pages.map((page) => page.custom_details.details),
      ...findings.map((each) => each.Description),
    ];
    for (const line of lines) expect(line).not.toMatch(/[\p{Cc}\p{Cs}\p{Zl}\u202e]/u);
    const known = message.startsWith('{"version"') ? JSON.parse(message) : undefined;
    const commands = (known ? [...known.nextSteps, theRest(known)] : []).flatMap((step) => step.commands);
    for (const text of texts) {
      expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\p{Zl}\u202e]/u);
      const shown = text.split('\n').map((line) => line.trim());
      if (known) expect(commands).toEqual(expect.arrayContaining(shown.filter((line) => /^(aws |FORGED)/.test(line))));
    }
    seen.pages += pages.length;
    seen.findings += findings.length;
  });
  await fc.assert(property, { seed: 5, numRuns: 70 });
  expect(Math.min(seen.pages, seen.findings)).toBeGreaterThan(10);
});
