import { describe, expect, it } from 'vitest';
import { requestSchema } from '../../core/payloads/request.js';
import {
  alert,
  BEFORE,
  changes,
  DEPLOYER,
  digest,
  finding,
  GROUP,
  heldWipe,
  INCIDENT,
  incident,
  KNOWN_GOOD,
  manyRules,
  postgres,
  published,
  restoredDeploy,
  ruleId,
  unvouched,
} from '../sample-alerts.js';

const cli = (words) => `node_modules/.bin/sg-guardrail ${words} --region eu-west-1`;
const aws = (payload) =>
  `aws lambda invoke --region eu-west-1 --function-name SgGuardrail-Control --cli-binary-format raw-in-base64-out --payload '${JSON.stringify(payload)}' /dev/stdout`;
const both = (words, more = {}) => {
  const [action, id] = words.split(' ');
  const target = id === GROUP ? { groupId: id } : id?.startsWith('inc-') && { incidentId: id };
  return [aws({ action, ...target, ...more }), cli(words)];
};
const goBack = (snapshot) => both(`restore ${GROUP} --snapshot ${snapshot}`, { snapshot });
const RESTORE = both(`restore ${INCIDENT}`);
const FORCE = both(`restore ${INCIDENT} --force`, { force: true });
const UNDO = both(`restore ${INCIDENT} --undo`, { undo: true });
const ACCEPT = both(`accept ${INCIDENT}`);
const RELEASE = both(`release ${GROUP}`);
const revoke = (direction, ...ids) =>
  `aws ec2 revoke-security-group-${direction} --region eu-west-1 --group-id ${GROUP} --security-group-rule-ids ${ids.join(' ')}`;

describe('an incident', () => {
  const world = postgres(9, { peer: { kind: 'ipv4', cidr: '0.0.0.0/0' } });
  const opened = { findings: [finding('open-to-world', [world])], extra: [world] };

  it.each([
    ['a loss', heldWipe(manyRules(3)), 'That puts back 3 missing rules, and'],
    ['a new rule', alert(opened), 'That revokes 1 added rule, and'],
    ['an edit', alert({ ...opened, missing: [postgres(1)] }), 'puts back 1 missing rule and revokes 1 added rule'],
    ['an overlap', alert({ findings: [finding('duplicate-peer', manyRules(2))], extra: [postgres(1)] }), 'revokes 1'],
  ])('that is %s starts with one restore by its id, and can be accepted', (_, sent, words) => {
    const { json, commands, email } = published(sent);
    expect(json.nextSteps[0]).toEqual({ text: expect.stringContaining(words), commands: RESTORE });
    expect(commands).toEqual([...RESTORE, ...ACCEPT]);
    expect(requestSchema.safeParse(JSON.parse(/'(.*)'/.exec(commands[0])[1])).success).toBe(true);
    expect(email.split('\n').map((line) => line.trim())).toEqual(expect.arrayContaining(commands));
  });

  it('that is closed has nothing to accept', () => {
    expect(published(heldWipe(manyRules(3), { state: 'closed' })).commands).toEqual(RESTORE);
  });

  it('still gives the line after a trusted caller, but does not urge it', () => {
    const { json } = published(heldWipe(manyRules(3), { holds: ['trusted-caller'], state: 'closed' }));
    expect(json.nextSteps).toEqual([
      { text: expect.stringMatching(/^Nothing needs doing.*Only if/), commands: RESTORE },
    ]);
  });

  it.each(["x'; rm -rf ~; '", '--profile', 'a b', '$(id)', 'sgr-1\n'])(
    'puts no such id as %j into a command',
    (bad) => {
      const extra = [postgres(1), postgres(2, { id: bad })];
      const broken = { findings: [finding('quarantine-broken', extra)], extra };
      expect(published(alert(broken)).commands[0]).toBe(revoke('ingress', ruleId(1)));
      expect(published(alert({ ...broken, groupId: bad })).commands).toEqual([]);
      expect(published(heldWipe([postgres(1)], { incidentId: bad })).commands).toEqual([]);
      expect(published(alert({ operator: { action: 'release' }, snapshotBefore: bad })).commands).toEqual([]);
    },
  );
});

describe('rules that need force', () => {
  const needsForce = [unvouched(postgres(0))];

  it('get a later step with a warning, and are not counted in the first', () => {
    const { json, commands } = published(heldWipe(manyRules(3), { needsForce }));
    expect(commands).toEqual([...RESTORE, ...FORCE, ...ACCEPT]);
    expect(json.nextSteps[0].text).toContain('puts back 2 missing rules');
    expect(json.nextSteps[1].text).toMatch(/1 rule.*stays blocked.*Warning: that reopens/);
  });

  it('are never the first command, and no restore is offered that would do nothing', () => {
    const { json, commands } = published(heldWipe(manyRules(1), { needsForce }));
    expect(json.nextSteps[0].commands).toEqual([]);
    expect(commands).toEqual([...FORCE, ...ACCEPT]);
  });

  it('leave the restore first if it has something to revoke', () => {
    const { commands } = published(heldWipe(manyRules(1), { needsForce, extra: [postgres(5)] }));
    expect(commands).toEqual([...RESTORE, ...FORCE, ...ACCEPT]);
  });

  it('come last after a full restore that left them out', () => {
    const sent = restoredDeploy([postgres(1)], { revokedByDeployTool: false, leftOut: [postgres(0)], needsForce });
    expect(published(sent).commands).toEqual([...UNDO, ...FORCE]);
  });

  it.each([
    [{ incidentId: incident(7) }, `restore ${incident(7)}`, {}],
    [{ incidentId: incident(7), undo: true }, `restore ${incident(7)} --undo`, { undo: true }],
    [{}, 'restore inc-0123456789abcdef', {}],
  ])(
    'after the request %j are forced by its incident or its announcement, and never come back by a retry',
    (asked, words, flags) => {
      const operator = { action: 'restore', ...asked };
      const sent = alert({
        outcome: 'operator',
        operator,
        missing: manyRules(2),
        needsForce,
        snapshotKnownGood: KNOWN_GOOD,
      });
      expect(published(sent).commands).toEqual([
        ...both(words, flags),
        ...both(`${words} --force`, { ...flags, force: true }),
      ]);
    },
  );
});

describe('an incident that has ended', () => {
  const missing = [postgres(1)];

  it.each([
    ['fixed', {}, []],
    ['accepted', { extra: missing }, []],
    ['accepted', { missing }, RESTORE],
    ['expired', { missing }, RESTORE],
    ['expired', { extra: missing }, RESTORE],
    ['fixed', { missing, needsForce: missing.map(unvouched) }, FORCE],
    ['deleted', { missing }, []],
  ])('as %s gives a restore only for what is left to undo (%#)', (ending, more, expected) => {
    expect(published(alert({ outcome: 'resolved', state: 'closed', ending, ...more })).commands).toEqual(expected);
  });
});

describe('a broken quarantine', () => {
  const broken = (extra) => alert({ findings: [finding('quarantine-broken', extra)], extra });

  it('has its rules revoked by id, one line for each direction, and offers no restore', () => {
    const { commands } = published(broken([postgres(1), postgres(2, { direction: 'egress' }), postgres(3)]));
    expect(commands).toEqual([revoke('ingress', ruleId(1), ruleId(3)), revoke('egress', ruleId(2)), ...RELEASE]);
  });

  it('says so when the lines do not cover every rule', () => {
    const { commands, email } = published(broken(manyRules(1200)));
    expect(commands.join(' ').match(/sgr-/g)).toHaveLength(1000);
    expect(email).toContain('the first 1000 of 1200');
  });
});

describe('a restore', () => {
  it("after a deploy tool's revoke gives the old and new ids, a step for each way to declare them, and the undo", () => {
    const { commands, email } = published(restoredDeploy(manyRules(2)));
    expect(email).toMatch(/Terraform may no longer own.*Inline.*aws_security_group_rule:.*aws_vpc_security_group_/s);
    expect(email).toContain(`${ruleId(1)} -> ${ruleId(0xa001)}`);
    expect(commands).toEqual([
      'node_modules/.bin/sg-guardrail imports plan.json --live --region eu-west-1',
      'terraform state rm ADDRESS',
      `terraform import ADDRESS ${GROUP}`,
      `terraform import ADDRESS ${GROUP}_ingress_tcp_5432_5432_10.0.0.0/24_10.0.1.0/24`,
      ...both(`pause ${GROUP} --minutes 30`, { minutes: 30 }),
      revoke('ingress', ruleId(0xa000), ruleId(0xa001)),
      ...UNDO,
    ]);
  });

  const importLines = (sent) => published(sent).commands.filter((line) => line.includes(` import ADDRESS ${GROUP}_`));

  it('gives one import line for each port and direction, in the words of the tool that ran', () => {
    const rules = [
      postgres(1),
      postgres(2, { direction: 'egress' }),
      postgres(3, { peer: { kind: 'prefix-list', id: 'pl-1' } }),
    ];
    expect(importLines(restoredDeploy(rules, { caller: { ...DEPLOYER, tool: 'opentofu' } }))).toEqual([
      `tofu import ADDRESS ${GROUP}_ingress_tcp_5432_5432_10.0.1.0/24_pl-1`,
      `tofu import ADDRESS ${GROUP}_egress_tcp_5432_5432_10.0.2.0/24`,
    ]);
  });

  it.each([
    ['too many', manyRules(11).map((rule, port) => ({ ...rule, fromPort: port })), 10],
    ['too long', manyRules(300), 0],
    ['not ids', [postgres(1, { peer: { kind: 'prefix-list', id: '$(id)' } })], 0],
  ])('points to the runbook for import ids that are %s', (_, rules, lines) => {
    expect(importLines(restoredDeploy(rules))).toHaveLength(lines);
    expect(published(restoredDeploy(rules)).email).toContain('The runbook shows how to write the ids');
  });

  it('promises nothing about an import into another tool', () => {
    const { email } = published(restoredDeploy(manyRules(2), { caller: { ...DEPLOYER, tool: 'pulumi' } }));
    expect(email).toMatch(/Pulumi may no longer own.*a rule that it replaces is revoked again/);
    expect(email).not.toMatch(/interrupt|aws_security_group/);
  });

  it("after a person's revoke gives only the undo", () => {
    const { commands } = published(restoredDeploy(manyRules(2), { revokedByDeployTool: false }));
    expect(commands).toEqual(UNDO);
  });

  it('that changed nothing has no undo, and says how to clear what stopped it', () => {
    const skipped = [{ rule: postgres(1), change: 'add', cause: 'quota', why: 'The group is full.' }];
    const { email } = published(heldWipe([postgres(1)], { outcome: 'failed', changes: changes({ skipped }) }));
    expect(email).toContain('raise the quota');
    expect(email).not.toContain('restore was wrong');
  });
});

describe('advice', () => {
  it.each([
    ['ownership-conflict', {}, 'inline rules and separate rule resources'],
    ['ignored-ports', {}, 'give it protocol tcp or udp'],
    ['failed-swap', {}, 'Correct the rules that EC2 refused'],
    ['ipv6-twin', {}, 'add the IPv6 twin'],
    ['duplicate-peer', {}, 'Keep one of them'],
    ['duplicate-peer', { errorCode: 'InvalidParameterValue' }, 'lists a rule twice'],
  ])('for %s %j comes once', (check, more, words) => {
    const { email } = published(alert({ findings: manyRules(2).map((rule) => finding(check, [rule], more)) }));
    expect(email.split(words)).toHaveLength(2);
  });

  it('for a rejected duplicate names the existing rule, who added it and when, and what else is missing', () => {
    const rejected = finding('duplicate-peer', [postgres(1)], {
      errorCode: 'InvalidPermission.Duplicate',
      addedBy: { caller: { arn: 'arn:aws:iam::111122223333:user/ops' }, at: '2026-12-24T09:00:00.000Z' },
      missing: [postgres(2, { id: undefined })],
    });
    const { email } = published(alert({ findings: [rejected], caller: DEPLOYER }));
    expect(email).toContain('added at 2026-12-24 09:00:00 UTC by arn:aws:iam::111122223333:user/ops');
    expect(email).toContain(`ALREADY IN THE GROUP (1)\n  = tcp 5432 from 10.0.1.0/24  ${ruleId(1)}`);
    expect(email).toContain('NOT IN THE GROUP (1)\n  - tcp 5432 from 10.0.2.0/24');
  });

  it('for duplicates that the guardrail restored says so, and hands them back instead of dropping them', () => {
    const more = {
      errorCode: 'InvalidPermission.Duplicate',
      restoredAt: '2026-12-24T09:00:00.000Z',
      addedBy: { caller: DEPLOYER, at: '2026-12-01T09:00:00.000Z' },
    };
    const findings = manyRules(3).map((rule) => finding('duplicate-peer', [rule], more));
    const { email, commands } = published(alert({ findings, caller: DEPLOYER, state: 'closed' }));
    expect(email).toContain('one that the guardrail restored at 2026-12-24 09:00:00 UTC');
    expect(email).toContain('RESTORED BY THE GUARDRAIL EARLIER (3)');
    expect(email).not.toMatch(/was added at|drop it/);
    expect(commands).toContain(
      `terraform import ADDRESS ${GROUP}_ingress_tcp_5432_5432_10.0.0.0/24_10.0.1.0/24_10.0.2.0/24`,
    );
  });
});

describe('other messages', () => {
  const WHOLE_DIGEST = [
    ...RESTORE,
    ...both(`restore ${INCIDENT} --dry-run`, { dryRun: true }),
    ...both('status'),
    ...ACCEPT,
  ];
  const operator = (action, more) => alert({ outcome: 'operator', operator: { action }, ...more });

  it.each([
    ['a quarantine', operator('quarantine', { changes: changes({ revoked: [postgres(1)] }) }), RELEASE],
    [
      'a quarantine that left a rule',
      operator('quarantine', {
        changes: changes({ skipped: [{ rule: postgres(1), change: 'revoke', cause: 'denied', why: 'No.' }] }),
      }),
      [revoke('ingress', ruleId(1)), ...RELEASE],
    ],
    ['a release', operator('release', { snapshotBefore: BEFORE }), goBack(BEFORE)],
    [
      'an accept of one incident',
      alert({ outcome: 'operator', operator: { action: 'accept', incidentId: incident(7) } }),
      both(`restore ${incident(7)}`),
    ],
    ['a restore that may be unwanted', alert({ mayBeUnwanted: true, state: 'closed' }), UNDO],
    ['a pause of one group', operator('pause'), both(`resume ${GROUP}`)],
    ['a pause of all', operator('pause', { groupId: null }), both('resume')],
    ['a resume', operator('resume', { groupId: null }), both('status')],
    ['an accept', operator('accept', { snapshotBefore: KNOWN_GOOD }), goBack(KNOWN_GOOD)],
    [
      'a restore by hand',
      operator('restore', { snapshotBefore: BEFORE, changes: changes({ added: [postgres(1)] }) }),
      UNDO,
    ],
    ["the sweep's digest", digest('sweep', 2), [aws({ action: 'sweep', digest: true }), cli('check --live')]],
    ...['breaker', 'storm'].map((kind) => [`an open ${kind} digest`, digest(kind, 2), WHOLE_DIGEST]),
    ['a catch-up', { ...digest('storm', 2), digest: { ...digest('storm', 2).digest, kind: 'sweep' } }, WHOLE_DIGEST],
  ])('%s', (_, sent, expected) => {
    expect(published(sent).commands).toEqual(expected);
  });

  it('gives the restore line again when a restore by hand left rules missing', () => {
    const { commands } = published(operator('restore', { missing: [postgres(1)], snapshotKnownGood: KNOWN_GOOD }));
    expect(commands).toContain(cli(`restore ${GROUP} --snapshot ${KNOWN_GOOD} --keep-extra`));
  });

  it('says what to do about an unreadable object, and about a missing trail', () => {
    expect(published(alert({ outcome: 'failed', notes: ['It is corrupt.'] })).email).toContain('previous version');
    expect(published(alert({ groupId: null, notes: ['No trail logs.'] })).email).toContain('createTrail: true');
  });
});
