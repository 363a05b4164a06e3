import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { theRest } from '../../core/alerts/next-steps.js';
import { HOLD_REASONS } from '../../core/policy/hold-reasons.js';
import { textsOf } from '../../sandbox/vendors/slack.js';
import {
  DEPLOYER,
  digest,
  GROUP,
  heldWipe,
  hostileAlert,
  hostileText,
  INCIDENT,
  manyRules,
  published,
  restoredDeploy,
} from '../sample-alerts.js';
import { alarm } from './news.js';
import { switchboard } from './switchboard.js';

const asJson = (alert) => JSON.stringify(published(alert).json);

const channel = () => switchboard({ slackWebhookSecret: 'slack' });

async function shown(message, subject) {
  const { slack, deliver } = channel();
  await deliver(message, subject);
  return slack.shown()[0];
}

describe('an alert', () => {
  it('shows the outcome, the link, the caller, the holds, the commands and the rules', async () => {
    const alert = heldWipe(manyRules(2), { caller: DEPLOYER, holds: ['deploy-removed'] });
    const text = await shown(asJson(alert));
    expect(text.split('\n')[0]).toBe(`🔴 Not restored: orders-db (${GROUP}) lacks 2 rules`);
    expect(text).toContain(`<https://console.aws.amazon.com/ec2/home?region=eu-west-1#SecurityGroup:groupId=${GROUP}|`);
    expect(text).toContain('Severity: warning. State: open.');
    expect(text).toContain(DEPLOYER.arn);
    expect(text).toContain(HOLD_REASONS['deploy-removed']);
    for (const command of published(alert).commands) expect(text).toContain(`\`\`\`\n${command}\n\`\`\``);
    expect(text).toContain('- tcp 5432 from 10.0.0.0/24\n- tcp 5432 from 10.0.1.0/24');
    expect(text).not.toContain('more');
  });

  it('for 1,000 rules has the true count, the undo, and how to get the rest', async () => {
    const text = await shown(asJson(restoredDeploy(manyRules(1000, { description: '&'.repeat(255) }))));
    expect(text).toContain('1000 rules put back');
    expect(text.match(/^\+ tcp/gm).length + Number(text.match(/and (\d+) more$/m)[1])).toBe(1000);
    expect(text).toContain(`restore ${INCIDENT} --undo`);
    expect(text).toContain(`node_modules/.bin/sg-guardrail diff ${GROUP}`);
  });

  const ended = (more) => heldWipe(manyRules(1), { outcome: 'resolved', state: 'closed', missing: [], ...more });

  it.each([
    ['a fix', '✅', ended({ ending: 'fixed' })],
    ['an expiry', '🟠', ended({ ending: 'expired' })],
    ['an ending with blocked traffic', '🟠', ended({ ending: 'accepted', missing: manyRules(1) })],
    ['a restore that stays open', '🟠', restoredDeploy(manyRules(1), { state: 'open', flapping: true })],
    ['an open storm', '🔴', digest('storm', 2)],
  ])('of %s has the sign %s', async (_, sign, alert) => {
    expect((await shown(asJson(alert))).split(' ')[0]).toBe(sign);
  });

  it('for 2,500 groups has the true count, and how to get the rest', async () => {
    expect(await shown(asJson(digest('sweep', 2500)))).toMatch(/findings in 2500 of 2500.*For every group.*--live/s);
  });
});

describe('an alarm', () => {
  it('says what it means and links to it', async () => {
    const text = await shown(alarm());
    expect(text).toMatch(/^🚨 Alarm: SgGuardrail-DeadLettersAlarm\n/);
    expect(text).toContain('/cloudwatch/home?region=eu-west-1#alarmsV2:alarm/SgGuardrail-DeadLettersAlarm|');
    expect(text).toContain('Account 111122223333, eu-west-1, 2026-12-25 14:30:00 UTC');
    expect(text).toMatch(/Events could not be handled.*Threshold Crossed/s);
  });

  it('says when it has cleared', async () => {
    const text = await shown(alarm({ NewStateValue: 'OK' }));
    expect(text).toMatch(/^✅ Alarm cleared/);
    expect(text).not.toContain('could not be handled');
  });
});

it.each(['Backup done.\nAll is well.', '{"version":2}', 'null'])('passes on %j as text', async (message) => {
  const text = await shown(message, 'Nightly job');
  expect(text).toContain('Nightly job');
  expect(text).toContain(message);
});

it('keeps within the limits, and keeps text as text, whatever is on the topic', async () => {
  const anything = fc.oneof(
    { weight: 4, arbitrary: hostileAlert.map(asJson) },
    hostileText.map((text) => alarm({ AlarmName: text, AlarmDescription: text, NewStateReason: text })),
    hostileText.map((text) => text.repeat(20)),
  );
  const property = fc.asyncProperty(anything, hostileText, async (message, Subject) => {
    const { slack, deliver } = channel();
    await deliver(message, Subject);
    const [posted] = slack.posted;
    expect(posted.text).not.toMatch(/[<>]/);
    for (const { type, text, verbatim } of textsOf(posted)) {
      expect(text.replace(/^<https:\/\/console\.aws\.amazon\.com\/[^|<>]*\|Open in the console>$/, '')).not.toMatch(
        /[<>]|&(?!amp;|lt;|gt;)|\p{Cs}/u,
      );
      if (type !== 'mrkdwn' || text.startsWith('<')) continue;
      expect(verbatim).toBe(true);
      expect(text.replace(/```\n[^`]*\n```/g, '')).not.toMatch(/`|FORGED|channel/);
    }
    const known = message.startsWith('{"version"') ? JSON.parse(message) : {};
    const whole = (known.nextSteps ? [...known.nextSteps, theRest(known)] : []).flatMap((step) => step.commands);
    const lines = textsOf(posted).flatMap(({ type, text }) => (type === 'mrkdwn' ? text.split('\n') : []));
    expect(whole).toEqual(expect.arrayContaining(lines.filter((line) => line.startsWith('aws '))));
  });
  await fc.assert(property, { seed: 3, numRuns: 90 });
});
