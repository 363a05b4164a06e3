import {
  ann,
  bob,
  DAY,
  DUPLICATE,
  failedReplace,
  HOUR,
  MINUTE,
  pulumi,
  responder,
  THROTTLED,
  terraform,
} from './cast.js';
import { fromNowOn, operator, sweep } from './steps.js';
import { table } from './table.js';

const FOUR = { rules: 'app web cache queue' };
const loss = ann.revokes('app web');
const told = (...alerts) => ({ told: alerts });
const checks = (changes) => ({ settings: { checks: changes } });
const CRITICAL = 'alerted open critical';
const ended = (ending) => `resolved closed info ${ending}`;

table(
  'the state and severity of',
  [
    ['a full restore', failedReplace('app'), told('restored closed warning')],
    [
      'a restore that leaves traffic blocked',
      [ann.revokes('app partner')],
      told('partly-restored open critical'),
      { rules: 'app partner' },
    ],
    [
      'a restore that leaves out only an earlier change',
      [ann.revokes('app'), 5, bob.revokes('web')],
      told('partly-restored closed warning'),
      { rules: 'app web' },
    ],
    ['a restore that EC2 refuses', failedReplace('app'), told('failed open critical'), { facts: { refused: 'app' } }],
    ["a person's lost-rules", [loss], told(CRITICAL)],
    ['the same in a group that is not in use', [loss], told('alerted open warning'), { facts: { inUse: false } }],
    [
      'the same with a severity in the settings',
      [loss],
      told('alerted open info'),
      checks({ 'lost-rules': { severity: 'info' } }),
    ],
    ["a trusted caller's lost-rules", [responder.revokes('app web')], told('alerted closed warning')],
    ["a deploy's lost-rules", [terraform.revokes('app web')], told('alerted open warning')],
    [
      'the same if it also added rules',
      [terraform.revokes('app web'), terraform.adds('logs')],
      told('alerted closed warning'),
    ],
    [
      'the same if allow-all egress went',
      [terraform.revokes('allOut'), terraform.adds('dnsOut')],
      told('alerted open warning'),
      { rules: 'allOut' },
    ],
    ["a deploy's empty-group", [terraform.revokes('app web cache queue')], told(CRITICAL)],
    ['a failed swap', [terraform.revokes('app'), terraform.failsToAdd('batch')], told(CRITICAL)],
    [
      'a failed replace of a rule that a responder failed to revoke hours ago',
      [responder.revokes('app', THROTTLED), 10 * HOUR, failedReplace('app')],
      { open: 1 },
      { settings: { mode: 'alert' } },
    ],
    ['rule-removed', [ann.revokes('app')], told('alerted closed warning')],
    [
      'a critical rule-removed',
      [ann.revokes('app')],
      told(CRITICAL),
      checks({ 'rule-removed': { severity: 'critical' } }),
    ],
    ['open-to-world', [ann.adds('sshWorld')], told(CRITICAL)],
    [
      'open-to-world that is revoked',
      [ann.adds('sshWorld')],
      told('restored closed warning'),
      checks({ 'open-to-world': { action: 'restore' } }),
    ],
    ['a finding that only an event shows', [terraform.failsToAdd('app', DUPLICATE)], told('alerted closed warning')],
  ],
  FOUR,
);

const swap = [terraform.revokes('app'), terraform.failsToAdd('batch')];

table(
  'an incident',
  [
    ['is fixed when its rules are back', [loss, HOUR, bob.adds('app web')], told(CRITICAL, ended('fixed'))],
    [
      'is fixed when another rule allows its traffic',
      [loss, HOUR, bob.adds('allSubnets')],
      told(CRITICAL, ended('fixed')),
    ],
    [
      'is open again when that other rule goes',
      [loss, HOUR, bob.adds('allSubnets'), HOUR, bob.revokes('allSubnets')],
      { open: 1 },
    ],
    [
      'is fixed when its offending rule is gone',
      [ann.adds('sshWorld'), HOUR, bob.revokes('sshWorld')],
      told(CRITICAL, ended('fixed')),
    ],
    [
      "is fixed by the role's corrected Authorize",
      [swap, HOUR, terraform.inSession('second').adds('reports')],
      told(CRITICAL, ended('fixed')),
    ],
    ["is not fixed by another role's", [swap, HOUR, pulumi.adds('reports')], told(CRITICAL)],
    ['is not fixed by half of its rules', [loss, HOUR, bob.adds('app')], told(CRITICAL)],
    ['is not fixed by an unrelated rule', [loss, HOUR, bob.adds('logs')], told(CRITICAL)],
    [
      'is not kept open by a rule that the deploy dropped',
      [terraform.revokes('app web'), terraform.failsToAdd('app'), HOUR, bob.adds('app')],
      told(CRITICAL, ended('fixed')),
      { settings: { mode: 'alert' } },
    ],
    [
      'is accepted with the group',
      [loss, HOUR, operator.acceptsGroup],
      told(CRITICAL, 'operator closed info', ended('accepted')),
    ],
    [
      'is accepted by its id, and no other with it',
      [loss, HOUR, ann.adds('sshWorld'), HOUR, operator.acceptsIncident],
      { incidents: 2, open: 1 },
    ],
    [
      'is accepted when a late event shows a responder',
      [responder.revokes('app web', { late: HOUR }), sweep],
      told(CRITICAL, ended('accepted')),
    ],
    ['ends with its group', [loss, HOUR, ann.deletes()], told(CRITICAL, ended('deleted'))],
    ['lasts for seven days', [loss, 7 * DAY + 29, sweep], told(CRITICAL)],
    ['then expires', [loss, 7 * DAY + 30, sweep], told(CRITICAL, ended('expired'))],
    [
      'expires after incidentDays',
      [loss, DAY + 30, sweep],
      told(CRITICAL, ended('expired')),
      { settings: { incidentDays: 1 } },
    ],
    [
      'is not told again after it has expired',
      [ann.adds('sshWorld'), 8 * DAY, sweep, HOUR, bob.adds('logs')],
      told(CRITICAL, ended('expired')),
    ],
    [
      'tells further losses under its id',
      [loss, 2 * MINUTE, ann.revokes('cache')],
      { ...told(CRITICAL, CRITICAL), incidents: 1 },
    ],
    [
      'is opened again if a critical rule-removed returns that day',
      [ann.revokes('app'), HOUR, terraform.adds('app'), HOUR, ann.revokes('app')],
      { open: 1 },
      checks({ 'rule-removed': { severity: 'critical' } }),
    ],
    [
      'is never opened for an unused group that is then deleted',
      [ann.revokes('app web cache queue'), 4 * MINUTE, ann.deletes()],
      told(),
      { facts: { inUse: false } },
    ],
  ],
  FOUR,
);

const opens = (times, seconds, rule = 'sshWorld') =>
  Array.from({ length: times }, () => [ann.adds(rule), MINUTE, ann.revokes(rule), seconds - MINUTE]);
const ONCE = [CRITICAL, ended('fixed')];
const FLAPPING = [...ONCE, ...ONCE, `${CRITICAL} flapping`];

table('a finding that comes back', [
  ['is flapping the third time in an hour', opens(3, 29 * MINUTE), told(...FLAPPING)],
  ['is not if the three take an hour', opens(3, 30 * MINUTE), told(...ONCE, ...ONCE, ...ONCE)],
  ['is then told no more', opens(30, 5 * MINUTE), told(...FLAPPING)],
  ['stays open for an hour', [opens(3, 5 * MINUTE), 55 * MINUTE, sweep], told(...FLAPPING)],
  ['ends when an hour has been quiet', [opens(3, 5 * MINUTE), 56 * MINUTE, sweep], told(...FLAPPING, ended('fixed'))],
  [
    'stays open after that hour if it stands',
    [opens(3, 5 * MINUTE), ann.adds('sshWorld'), 2 * HOUR, sweep],
    told(...FLAPPING),
  ],
  ['does not silence a new finding', [opens(3, 5 * MINUTE), bob.adds('dbWorld')], told(...FLAPPING, CRITICAL)],
  [
    "does not silence another finding's return",
    [opens(3, 5 * MINUTE), opens(1, 5 * MINUTE, 'dbWorld'), ann.adds('dbWorld')],
    told(...FLAPPING, ...ONCE, CRITICAL),
  ],
]);

/** Two losses are found by sweeps. Then their events come together, and EC2 takes only the first one's rule. */
const twoInOneAlert = [ann.revokes('app', { late: 200 }), sweep, 100, ann.revokes('dnsOut', { late: 100 }), sweep, 300];

table(
  'when one alert is about the rules of two incidents',
  [
    ['neither ends while one of those rules is out', twoInOneAlert, { added: 'app', incidents: 2, open: 2 }],
    ['both end when it is back', [twoInOneAlert, ann.adds('dnsOut')], { open: 0 }],
    [
      "the alert's own command puts it back",
      [twoInOneAlert, fromNowOn({ refused: '' }), operator.restoresIncident()],
      { added: 'app dnsOut', open: 0 },
    ],
    ['accepting one leaves the other open', [twoInOneAlert, operator.acceptsIncident, HOUR, sweep], { open: 1 }],
  ],
  { rules: 'app dnsOut', facts: { refused: 'dnsOut' } },
);

table('a held failed replace of a rule whose traffic another one allows', [
  [
    'is told once, however often the group is judged',
    [operator.pauses(HOUR), failedReplace('app'), MINUTE, ann.adds('logs'), MINUTE, ann.adds('cache')],
    told('alerted closed warning'),
    { rules: 'app allSubnets' },
  ],
]);
