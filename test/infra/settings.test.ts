import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { parseSettings, readSettingsFile, SettingsError } from '../../infra/settings-file.js';
import { settingsWarnings } from '../../infra/settings-warnings.js';

const folder = mkdtempSync(join(tmpdir(), 'sg-guardrail-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(contents) {
  const path = join(folder, 'guardrail.yaml');
  writeFileSync(path, contents);
  return readSettingsFile(path);
}

function problem(contents) {
  try {
    read(contents);
  } catch (error) {
    expect(error).toBeInstanceOf(SettingsError);
    return error.message
      .split('\n')
      .slice(1)
      .map((line) => line.trim())
      .join('\n');
  }
  throw new Error('The settings were accepted.');
}

const override = (fields) => `overrides:\n  - { reason: why, ${fields} }\n`;
const DEFAULTS = parseSettings({});

describe('a settings file', () => {
  it.each([
    ['is empty', ''],
    ['is only a BOM', '\uFEFF'],
    ['has only comments', '---\n# mode: alert\n'],
    [
      'has keys with no value',
      'slackWebhookSecret:\nexistingBucket: ""\nemail: ~\nchecks:\n  empty-group:\noverrides:\n',
    ],
  ])('gives the defaults when it %s', (_, text) => {
    expect(read(text)).toEqual(DEFAULTS);
  });

  it('as committed gives the defaults', () => {
    expect(readSettingsFile('guardrail.yaml')).toEqual(DEFAULTS);
    expect(DEFAULTS).toMatchObject({
      mode: 'restore',
      email: [],
      settleSeconds: 30,
      sweepMinutes: 15,
      historyDays: 400,
    });
  });

  it.each([
    ['plain', 'mode: alert\ncreateTrail: true\nsweepMinutes: 5\nemail: a@example.com\n'],
    [
      'saved on Windows',
      '\uFEFFmode: alert\r\ncreateTrail: true\r\n\r\nsweepMinutes: 5\r\nemail:\r\n- a@example.com\r\n',
    ],
    [
      'JSON with tabs',
      '{\n\t"mode": "alert",\n\t"createTrail": true,\n\t"sweepMinutes": 5,\n\t"email": ["a@example.com"]\n}',
    ],
    ['ended by CR alone', '# trial\rmode: alert\rcreateTrail: true\rsweepMinutes: 5\remail: a@example.com'],
    ['pasted from a web page', 'mode:\u00A0alert\ncreateTrail: true\nsweepMinutes: 5\nemail:\n\u00A0 - a@example.com'],
    ['in other letter case', 'Mode: ALERT\ncreatetrail: True\nSweepMinutes: 5\nEMAIL: a@example.com\n'],
    ['loosely typed', 'mode: alert\ncreateTrail: yes\nsweepMinutes: "5"\nemail: [a@example.com, a@example.com]\n'],
  ])('means the same when it is %s', (_, text) => {
    expect(read(text)).toEqual({
      ...DEFAULTS,
      maxAlertsPerMinute: 8,
      mode: 'alert',
      createTrail: true,
      sweepMinutes: 5,
      email: ['a@example.com'],
    });
  });

  it('changes one option of a check and keeps the rest', () => {
    expect(read('checks: { lost-rules: { minRules: 5 }, ipv6-twin: { action: off } }').checks).toMatchObject({
      'lost-rules': { action: 'alert', minRules: 5, minPercent: 30 },
      'ipv6-twin': { action: 'off', when: 'dual-stack' },
    });
  });

  it('keeps tag values and dates as they were written', () => {
    const [{ match, until }] = read(
      override('until: 2027-03-31, match: { tags: { V: 1.10, cost: 007, pci: True } }'),
    ).overrides;
    expect({ match, until }).toEqual({ match: { tags: { V: '1.10', cost: '007', pci: 'True' } }, until: '2027-03-31' });
  });

  it('may share part of an override by an anchor', () => {
    const text =
      'overrides:\n- &lab { match: { names: a }, ignore: true, reason: lab }\n- { <<: *lab, match: { names: b } }';
    expect(read(text).overrides[1]).toEqual({ match: { names: ['b'] }, ignore: true, reason: 'lab' });
  });
});

it('takes a Date, a number and a boolean from a program as text', () => {
  const given = { match: { tags: { tier: 1, pci: true } }, until: new Date('2027-03-31'), reason: 'audit' };
  expect(parseSettings({ overrides: [given] }).overrides).toEqual([
    { match: { tags: { tier: '1', pci: 'true' } }, until: '2027-03-31', reason: 'audit' },
  ]);
});

describe('a mistake', () => {
  it.each([
    ['checks: { empty-grup: { action: off } }', 'checks.empty-grup is not a check. Did you mean empty-group?'],
    ['sweep_minutes:', 'sweep_minutes is not a known key. Did you mean sweepMinutes?'],
    ['mode: restor', 'mode must be restore or alert. Did you mean restore?'],
    ['checks: { ignored-ports: { action: restore } }', 'checks.ignored-ports.action must be alert or off.'],
    ['checks: { empty-group: off }', 'checks.empty-group must be a set of keys and values, such as { action: … }.'],
    ['sweepMinutes: 15m', 'sweepMinutes must be a number.'],
    ['sweepMinutes: 1.5', 'sweepMinutes must be a whole number.'],
    ['sweepMinutes: 0', 'sweepMinutes must be at least 1.'],
    ['createTrail: maybe', 'createTrail must be true or false.'],
    ['email: a@example.com, b@example.com', 'email[0] must be one e-mail address.'],
    ['email: { to: a@example.com }', 'email must be a list.'],
    ['- mode: alert', 'The input must be a set of keys and values, such as { mode: … }.'],
    ['mode: alert\nMode: restore', 'Mode is not a known key. Did you mean mode?'],
    ['mode: alert\nmode: restore', 'It is not valid YAML at line 2: a key is given twice. Remove one.'],
    [
      'mode: alert\n---\nmode: restore',
      'It holds several YAML documents: the second starts at line 3. Keep one to a file.',
    ],
    ['overrides: [{ match: { names: a } }]', 'overrides[0].reason is required.'],
    [override('match: { names: a }, until: 31/03/2027'), 'overrides[0].until must be a date such as 2027-03-31.'],
    [override('match: { tags: { env: } }'), 'overrides[0].match.tags.env must be text, not empty.'],
    [override('match: { vpcIds: vpc-1, name: a }'), 'overrides[0].match.name is not a known key. Did you mean names?'],
    [
      'checks: { ipv6-twin: { pairs: { 10.0.0.0: "2001:db8::/48" } } }',
      'checks.ipv6-twin.pairs."10.0.0.0": the key must be a range such as 198.51.100.0/24.',
    ],
  ])('in %j is named', (text, message) => {
    expect(problem(text)).toBe(message);
  });

  it('of an empty match does not come to match every group', () => {
    expect(problem(override('ignore: true, match: {}'))).toMatch(/^overrides\[0\].match must give groupIds/);
  });

  it.each([
    ['{ vpcIds: vpc-0123abcd, groupIds: [] }', 'groupIds'],
    ['{ vpcIds: vpc-0123abcd, groupIds: }', 'groupIds'],
    ['{ vpcIds: vpc-0123abcd, Names: "" }', 'names'],
    ['{ vpcIds: vpc-0123abcd, tags: {} }', 'tags'],
    ['{ vpcIds: vpc-0123abcd, tags: }', 'tags'],
    ['{ names: db, vpcIds: [] }', 'vpcIds'],
    ['{ names: }', 'names'],
  ])('of match: %s does not widen the override, and names %s', (match, list) => {
    expect(problem(override(`ignore: true, match: ${match}`))).toBe(
      `overrides[0].match.${list} must not be empty. If no group is left in it, remove the whole override.`,
    );
  });

  it('of a list whose last id was commented out names the list', () => {
    const text =
      'overrides:\n  - reason: why\n    match:\n      vpcIds: [vpc-0123abcd]\n      groupIds:\n      # - sg-0123abcd\n';
    expect(problem(text)).toMatch(/^overrides\[0\].match.groupIds must not be empty/);
  });

  it('is an override to restore under an account-wide alert', () => {
    expect(problem(`mode: alert\n${override('mode: restore, match: { names: db }')}`)).toMatch(
      /^overrides\[0\].mode must not be restore/,
    );
  });

  it.each([
    'slackWebhookSecret: https://hooks.slack.com/services/T00000000/B00000000/hunter2',
    'slackWebhookSecret: hooks.slack.com/services/T00000000/B00000000/hunter2',
    'slackWebhookSecret: T00000000/B00000000/hunter2',
    'slackWebhookSecret: "https://hooks.slack.com/services/T00000000/B00000000/hunter2',
    'slackWebhookSecret: > https://hooks.slack.com/services/T00000000/B00000000/hunter2',
    'slackWebhookSecret: *https://hooks.slack.com/services/T00000000/B00000000/hunter2',
    'slackWebhook: https://hooks.slack.com/services/T00000000/B00000000/hunter2',
    '{ slackWebhookSecret, https://hooks.slack.com/services/T00000000/B00000000/hunter2 }',
    'teamsWebhookSecret: https://prod-00.westus.logic.azure.com:443/workflows/1/triggers/manual/paths/invoke?sig=hunter2',
    'teamsWebhookSecret: example.environment.api.powerplatform.com/powerautomate/hunter2',
    'pagerDutySecret: hunter2aaaaabbbbbcccccdddddeeeee',
    'slackWebhookSecret: hunter2aaaaabbbbbcccccdddddeeeee',
    'pagerDutySecret: hunter2=0123456789abcdef0123456789abcdef',
    '{ pagerDutySecret:hunter2aaaaabbbbbcccccdddddeeeee }',
    'routes: [{ hunter2aaaaabbbbbcccccdddddeeeee }]',
    'routes: [{ pagerDutySecret: hunter2aaaaabbbbbcccccdddddeeeee }]',
    'pagerDutySecret: { routingKey: hunter2aaaaabbbbbcccccdddddeeeee }',
    'routes: [{ slackWebhookSecret: "https://hooks.slack.com/services/T00000000/B00000000/hunter2" }]',
  ])('with a secret never repeats it: %s', (text) => {
    expect(problem(text)).not.toContain('hunter2');
  });

  it.each([
    [
      'routes: [{ match: { names: [db] } }]',
      'routes[0] must give slackWebhookSecret, teamsWebhookSecret or pagerDutySecret',
    ],
    ['routes: [{ match: { names: [] }, pagerDutySecret: a }]', 'remove the whole route'],
    ['routes: [{ match: {}, pagerDutySecret: a }]', 'routes[0].match must give'],
    ['routes:\n  - match:\n    pagerDutySecret: a', 'routes[0].match'],
    ['routes: [{ minSeverity: high, pagerDutySecret: a }]', 'routes[0].minSeverity must be'],
    ['routes: [{ pagerDuty: a }]', 'Did you mean pagerDutySecret?'],
  ])('in a route is named: %s', (text, message) => {
    expect(problem(text)).toContain(message);
  });

  it('of the file itself is named', () => {
    expect(() => readSettingsFile(join(folder, 'absent.yaml'))).toThrow(/absent.yaml:\n {2}It does not exist/);
    expect(problem(Buffer.from('\uFEFFmode: alert', 'utf16le'))).toContain('Save it as UTF-8');
  });

  it('past a limit is refused', () => {
    expect(problem('#'.repeat(1024 * 1024 + 1))).toContain('limit of 1 MB');
    const levels = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
    expect(problem(['a0: &a0 [x]', ...levels].join('\n'))).toMatch(/alias/);
    expect(problem(`email: ${'['.repeat(50_000)}${']'.repeat(50_000)}`)).toMatch(/nested/);
    expect(problem(`email: [${'x,'.repeat(100)}]`)).toMatch(/And 80 more problems.$/);
  });
});

describe('a trusted caller', () => {
  it.each([
    'arn:aws:iam::123456789012:role/responder',
    'arn:aws-us-gov:iam::*:user/soc/*',
    'arn:aws:iam::123456789012:root',
    'arn:aws:sts::123456789012:assumed-role/responder/*',
    'arn:aws:iam::123456789012:*',
    '*:role/responder',
  ])('may be %s', (pattern) => {
    expect(parseSettings({ trustedCallers: [pattern] }).trustedCallers).toEqual([pattern]);
  });

  it.each([
    'responder',
    'responder-*',
    'arn:aws:iam:123456789012:role/responder',
    'arn:aws:iam:us-east-1:123456789012:role/responder',
    'arn:aws:iam::12345678901:role/responder',
    'arn:aws:iam::123456789012:group/responders*',
    'arn:aws:sts::123456789012:assumed-role/responder',
    'arn:aws:sts::123456789012:role/responder',
    'arn:aws:iam::123456789012:assumed-role/responder/*',
    'arn:aws:lambda:us-east-1:123456789012:function:quarantine',
  ])('that can never match is refused: %s', (pattern) => {
    expect(() => parseSettings({ trustedCallers: [pattern] })).toThrow('trustedCallers[0] must');
  });
});

describe('a warning', () => {
  const warnings = (settings, now = '2027-01-01') => [
    ...settingsWarnings(parseSettings(settings), true, Date.parse(now)).values(),
  ];

  it('comes once the last day of an override is over', () => {
    const overrides = [{ match: { names: ['lab'] }, reason: 'migration', until: '2027-03-31' }];
    expect(warnings({ overrides }, '2027-03-31T23:59:59Z')).toEqual([]);
    expect(warnings({ overrides }, '2027-04-01')).toEqual([
      expect.stringContaining('overrides[0] ended on 2027-03-31'),
    ]);
  });

  it('comes when maintainers lets everybody write', () => {
    expect(warnings({ maintainers: ['arn:aws:iam::*:role/*'] })).toEqual([expect.stringContaining('every role')]);
    expect(warnings({ maintainers: ['arn:aws:iam::*:role/admin-*'] })).toEqual([]);
  });

  it('comes when the settings rule out every restore', () => {
    expect(warnings({ trustedCallers: ['arn:aws:iam::*'] })).toEqual([expect.stringContaining('every caller')]);
    expect(warnings({ probationSeconds: 30 })).toEqual([expect.stringContaining('probationSeconds')]);
  });
});
