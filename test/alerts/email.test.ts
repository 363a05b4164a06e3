import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ENDING_SENTENCES } from '../../core/alerts/ending-sentences.js';
import { plainText, shortened } from '../../core/alerts/plain-text.js';
import { HOLD_REASONS } from '../../core/policy/hold-reasons.js';
import {
  alert,
  changes,
  DEPLOYER,
  digest,
  finding,
  GROUP,
  heldWipe,
  hostileAlert,
  INCIDENT,
  INSTALL,
  manyRules,
  postgres,
  published,
  restoredDeploy,
  unvouched,
} from '../sample-alerts.js';

const DB = `orders-db (${GROUP})`;
const skipped = (rule) => ({ rule, change: 'add', cause: 'peer-gone', why: 'Its peer is gone.' });
const partly = restoredDeploy(manyRules(3), {
  outcome: 'partly-restored',
  changes: changes({ added: manyRules(2), skipped: [skipped(postgres(2))] }),
  missing: [postgres(2)],
});

describe('the subject', () => {
  const operator = (action, more) => alert({ outcome: 'operator', operator: { action }, ...more });

  it.each([
    [`Restored: ${DB}, 3 rules put back`, restoredDeploy(manyRules(3))],
    [`Partly restored: ${DB} lacks 1 rule`, partly],
    [`Not restored: ${DB} lacks 3 rules`, heldWipe(manyRules(3))],
    [`Restore failed: ${DB} lacks 3 rules`, heldWipe(manyRules(3), { outcome: 'failed' })],
    [`Alert: ${DB} fails open-to-world`, alert({ findings: [finding('open-to-world', [postgres(1)])] })],
    [`Resolved: ${DB}`, alert({ outcome: 'resolved' })],
    ['Resolved: A trail logs again.', alert({ outcome: 'resolved', groupId: null, notes: ['A trail logs again.'] })],
    [`Not restored: ${DB} was changed by a trusted caller`, heldWipe(manyRules(3), { holds: ['trusted-caller'] })],
    [`Operator: could not restore ${DB}`, operator('restore', { outcome: 'failed' })],
    ['Alert: No trail is logging.', alert({ groupId: null, notes: ['No trail is logging.'] })],
    ['Failed: A record is corrupt.', alert({ outcome: 'failed', notes: ['A record is corrupt.'] })],
    ['Digest: findings in 2 of 2500 groups', digest('sweep', 2)],
    ['Digest: no findings in 2500 groups', digest('sweep', 0)],
    ['Not restored: the breaker held 2500 groups', digest('breaker', 2)],
    ['Digest: a storm of alerts about 2500 groups, with open incidents', digest('storm', 2)],
    [`Not restored: ${DB} lacks 3 rules (flapping)`, heldWipe(manyRules(3), { flapping: true })],
    [`Alert: the restore of ${DB} may be unwanted`, alert({ mayBeUnwanted: true })],
    [`Operator: quarantined ${DB}`, operator('quarantine')],
    [`Operator: partly quarantined ${DB}`, operator('quarantine', { outcome: 'failed' })],
    [`Operator: released ${DB} from quarantine`, operator('release')],
    [`Operator: undid a restore of ${DB}`, alert({ outcome: 'operator', operator: { action: 'restore', undo: true } })],
    [
      `Operator: accepted an incident of ${DB}`,
      alert({ outcome: 'operator', operator: { action: 'accept', incidentId: INCIDENT } }),
    ],
    ['Operator: paused restores for all groups', operator('pause', { groupId: null })],
    [`Operator: accepted ${DB} as it is`, operator('accept')],
    [
      `Operator: could not restore ${DB}`,
      operator('restore', { changes: changes({ skipped: [skipped(postgres(1))] }) }),
    ],
  ])('starts with the outcome: %s', (headline, sent) => {
    const { subject, email } = published(sent);
    expect(subject).toBe(`[sg-guardrail] ${headline}`);
    expect(email.split('\n')[0]).toBe(headline);
  });

  it("keeps the group's id when the name is long, and the body has the whole name", () => {
    const groupName = 'n'.repeat(255);
    const { subject, email } = published(heldWipe(manyRules(3), { groupName }));
    expect(subject).toContain(`(${GROUP}) lacks 3 rules`);
    expect(email).toContain(groupName);
  });
});

describe('the body', () => {
  it('says what broke, who did it, what was done, why not, and what to do, before any list', () => {
    const { email } = published(heldWipe(manyRules(3), { caller: DEPLOYER, holds: ['paused', 'deploy-removed'] }));
    expect(email.match(/^[A-Z ]{5,}/gm).map((title) => title.trim())).toEqual([
      'WHAT BROKE',
      'WHO DID IT',
      'WHAT THE GUARDRAIL DID',
      'WHY NOT',
      'WHAT TO DO NEXT',
      'MISSING',
    ]);
    expect(email).toContain(`${DEPLOYER.arn} (with Terraform)`);
    expect(email).toContain(HOLD_REASONS.paused);
    expect(email).toContain(HOLD_REASONS['deploy-removed']);
  });

  it.each([
    ['restored', restoredDeploy(manyRules(3))],
    ['held', heldWipe(manyRules(3))],
    ['partly restored', partly],
  ])('prints each rule of a %s wipe once', (_, sent) => {
    const twice = finding('duplicate-peer', [postgres(0)], {
      errorCode: 'InvalidParameterValue',
      missing: manyRules(3),
    });
    const { email } = published({ ...sent, findings: [...sent.findings, twice] });
    const prose = email.replace(/^ {4}terraform import .*/gm, '');
    expect(prose.match(/10\.0\.\d\.0\/24/g).sort()).toEqual(['10.0.0.0/24', '10.0.1.0/24', '10.0.2.0/24']);
  });

  it('names a skipped rule with its cause', () => {
    const { email } = published(partly);
    expect(email).toContain('MISSING (1)\n  - tcp 5432 from 10.0.2.0/24  [peer-gone]');
    expect(email).toContain('WHY NOT THE REST\n  peer-gone: Its peer is gone.');
  });

  it("announces a pause with the operator's reason", () => {
    const operator = { action: 'pause', reason: 'migration' };
    expect(published(alert({ outcome: 'operator', operator })).email).toContain('Reason given: "migration"');
  });

  it.each([
    ['aws', 'eu-west-1', 'console.aws.amazon.com'],
    ['aws-cn', 'cn-north-1', 'console.amazonaws.cn'],
    ['aws-us-gov', 'us-gov-west-1', 'console.amazonaws-us-gov.com'],
  ])('links to the console of %s', (partition, region, host) => {
    expect(published(alert({ region }), { ...INSTALL, partition, region }).email).toContain(
      `\nhttps://${host}/ec2/home?region=${region}#SecurityGroup:groupId=${GROUP}\n`,
    );
  });

  it('has no link in a partition whose console it does not know', () => {
    expect(published(alert(), { ...INSTALL, partition: 'aws-iso' }).email).not.toContain('https://');
  });
});

describe('an ending', () => {
  const ended = (ending, more) =>
    published(
      alert({
        outcome: 'resolved',
        state: 'closed',
        severity: 'info',
        ending,
        findings: [finding('lost-rules', manyRules(2))],
        ...more,
      }),
    );

  it.each([
    ['fixed', 'is clear of lost-rules'],
    ['accepted', 'was accepted as it is'],
    ['deleted', 'was deleted'],
    ['expired', 'expired without a fix'],
  ])('%s reads as "%s"', (ending, words) => {
    const { email } = ended(ending);
    expect(email.split('\n').slice(0, 2)).toEqual([
      `Resolved: ${DB} ${words}`,
      `Severity: info. State: closed (${ending}).`,
    ]);
    expect(/clear of|problem is gone/.test(email)).toBe(ending === 'fixed');
    expect(email).not.toContain('blocked');
  });

  it.each(Object.entries(ENDING_SENTENCES))('%s is said once', (ending, sentence) => {
    expect(ended(ending, { notes: [sentence] }).email.split(sentence)).toHaveLength(2);
  });

  it.each(['fixed', 'accepted', 'deleted', 'expired'])(
    '%s says what is still blocked, however long the name',
    (ending) => {
      const { subject, email } = ended(ending, { missing: [postgres(1)], groupName: 'n'.repeat(255) });
      expect(subject).toMatch(/^\[sg-guardrail\] Resolved: .*, traffic still blocked$/);
      expect(email).toContain('the traffic of the rules listed below is still blocked');
      expect(email).toContain('STILL BLOCKED (1)\n  - tcp 5432 from 10.0.1.0/24');
      expect(email).not.toMatch(/clear of|problem is gone/);
    },
  );
});

describe('the reasons', () => {
  it('stand beside each rule that they keep out', () => {
    const keptOut = [{ holds: ['paused', 'earlier-change'], rules: [postgres(0)] }];
    const { email } = published(heldWipe(manyRules(3), { keptOut, needsForce: [unvouched(postgres(1))] }));
    expect(email).toContain(
      '10.0.0.0/24  [paused, earlier-change]\n  - tcp 5432 from 10.0.1.0/24  [unvouched, needs force]\n  - tcp 5432 from 10.0.2.0/24\n',
    );
    expect(email).toContain(`WHY SOME RULES NEED FORCE\n  unvouched: ${HOLD_REASONS.unvouched}`);
  });

  it.each([
    ['all', [], 'have been restored.'],
    ['some', ['unvouched'], 'have been only partly restored, because of unvouched.'],
    ['none', ['managed', 'repeated'], 'not have been restored either, because of managed, repeated.'],
    ['none', [], "not have been restored either, because the check's action is alert."],
  ])('in alert mode say that restore mode would restore %s, under %j', (wouldRestore, holds, words) => {
    const { email } = published(heldWipe(manyRules(3), { wouldRestore, holds: ['alert-mode', ...holds] }));
    expect(email).toContain(`With mode: restore, this would ${words}`);
  });
});

describe('a small loss', () => {
  const missing = [postgres(1)];

  it("in a failed swap names the lost rules, the refused ones and EC2's error", () => {
    const swap = finding('failed-swap', missing, { missing: [postgres(2)], errorCode: 'InvalidGroup.NotFound' });
    const { email } = published(alert({ findings: [finding('empty-group', missing), swap], missing }));
    expect(email).toContain("failed-swap check fails. EC2's error was InvalidGroup.NotFound.\n\n");
    expect(email).toMatch(/MISSING \(1\)\n.*10.0.1.0.*\n\nASKED FOR, AND REFUSED BY EC2 \(1\)\n.*10.0.2.0/);
  });

  it('by a removal names who added the rule and who removed it', () => {
    const addedBy = { caller: { arn: 'arn:aws:iam::111122223333:user/ops' }, at: '2026-12-24T09:00:00.000Z' };
    const { email } = published(
      alert({ findings: [finding('rule-removed', missing, { addedBy })], missing, caller: DEPLOYER }),
    );
    expect(email).toContain(`Added at 2026-12-24 09:00:00 UTC by ${addedBy.caller.arn}. Removed by ${DEPLOYER.arn}`);
  });
});

describe('a digest', () => {
  it('shows its notes', () => {
    expect(published({ ...digest('sweep', 2), notes: ['No sweep ran for 11 days.'] }).email).toContain('11 days');
  });

  it('of a storm goes by the last alert of each incident, and says what ended blocked', () => {
    const sent = digest('storm', 2);
    const [first, second] = sent.digest.groups;
    const ended = { outcome: 'resolved', state: 'closed', severity: 'info' };
    sent.digest.groups.push({ ...first, ...ended, ending: 'accepted', missing: [postgres(1)] });
    expect(published(sent).email).toContain(
      `OPEN INCIDENTS (1)\n  ${second.groupId} "service-1"  ${second.incidentId}  critical`,
    );

    sent.digest.groups.push({ ...second, ...ended, ending: 'fixed' });
    const { subject, email, commands } = published({ ...sent, state: 'closed' });
    expect(subject).toMatch(/all closed, some traffic still blocked$/);
    expect(email).toMatch(/STILL BLOCKED \(1\)\n.*service-0.*resolved, accepted/);
    expect(email).not.toContain('OPEN INCIDENTS');
    expect(commands).toEqual(Array(2).fill(expect.stringContaining(first.incidentId)));
  });
});

describe("a user's text", () => {
  it('cannot forge a line, enter a command or break the subject', () => {
    const property = fc.property(hostileAlert, (sent) => {
      const { subject, email, commands } = published(sent);
      expect(subject).toMatch(/^[ -~]{1,99}$/);
      expect(email).not.toMatch(/^\s*(aws )?FORGED/m);
      expect(email.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\p{Zl}\p{Bidi_Control}]/u);
      expect(commands.join()).not.toContain('FORGED');
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it.each([
    ['a\r\nb\u2028c\td', 'a b c d'],
    ['\u001b[2J\u009b\u202egnp\u2066\u200b', '�[2J��gnp��'],
    ['Zürich 東京 👩‍💻', 'Zürich 東京 👩‍💻'],
  ])('%j is printed as %j', (text, printed) => {
    expect(plainText(text)).toBe(printed);
  });

  it('is never cut inside a character', () => {
    expect(shortened('😀😀😀😀', 6)).toBe('😀...');
  });
});

describe('one loss that fails several checks', () => {
  const named = (incident) => published(incident).email.match(/(?<=^ {2})[a-z-]+(?=: The [a-z-]+ check fails)/gm);

  it('is told once, and the JSON keeps every finding', () => {
    const deploy = restoredDeploy(manyRules(3));
    expect(named(deploy)).toEqual(['failed-replace']);
    expect(named(heldWipe(manyRules(3)))).toEqual(['empty-group']);
    expect(published({ ...deploy, outcome: 'resolved' }).email).toContain('is clear of failed-replace\n');
    expect(published(deploy).json.findings).toHaveLength(3);
  });

  it('still says that the group is empty when the failed replace explains only some of it', () => {
    const findings = [finding('empty-group', manyRules(3)), finding('failed-replace', manyRules(2))];
    expect(named(restoredDeploy(manyRules(2), { findings }))).toEqual(['failed-replace', 'empty-group']);
  });
});
