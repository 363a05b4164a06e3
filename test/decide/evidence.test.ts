import {
  ann,
  bob,
  DAY,
  DENIED,
  DUPLICATE,
  failedReplace,
  HOUR,
  job,
  MINUTE,
  NO_EVENT,
  pulumi,
  THROTTLED,
  terraform,
} from './cast.js';
import { sweep } from './steps.js';
import { table } from './table.js';

const NO_RESPONDERS = { settings: { trustedCallers: [] } };
const FOUR = { rules: 'app web cache queue' };
const LATE = { late: 2 * MINUTE };

table('no lock-down: a group that was emptied', [
  ['by hand is restored once the responders are named', [ann.revokes('app web')], { added: 'app web', holds: '' }],
  [
    'by hand is only alerted until then',
    [ann.revokes('app web')],
    { added: '', holds: 'maybe-deliberate' },
    NO_RESPONDERS,
  ],
  [
    "by hand is restored if the settings give empty-group's action",
    [ann.revokes('app web')],
    { added: 'app web' },
    { settings: { trustedCallers: [], checks: { 'empty-group': { action: 'restore' } } } },
  ],
  [
    'by hand is not restored because the settings give a severity',
    [ann.revokes('app web')],
    { added: '', holds: 'maybe-deliberate' },
    { settings: { trustedCallers: [], checks: { 'empty-group': { severity: 'warning' } } } },
  ],
  ['by a failed deploy is restored as installed', failedReplace('app web'), { added: 'app web' }, NO_RESPONDERS],
  [
    'by a failed deploy and then a person is not',
    [failedReplace('app', LATE), 5, ann.revokes('web')],
    { added: '' },
    NO_RESPONDERS,
  ],
]);

table('one change: a restore brings back', [
  ['what one session revoked in two calls', [ann.revokes('app'), 2 * MINUTE, ann.revokes('web')], { added: 'app web' }],
  [
    'not the form that a rule had before the same person edited it',
    [ann.edits('app', 'cache'), 5, ann.revokes('cache web')],
    { added: 'web', holds: 'earlier-change' },
  ],
  [
    'nothing that another person removed before',
    [ann.revokes('app'), 2 * MINUTE, bob.revokes('web')],
    { added: 'web', holds: 'earlier-change' },
  ],
  [
    'nothing that they removed a second before',
    [ann.revokes('app'), 1, bob.revokes('web')],
    { added: 'web', holds: 'earlier-change' },
  ],
  [
    'nothing that they removed before its probation ended',
    [ann.revokes('app'), HOUR, bob.revokes('web')],
    { added: 'web' },
  ],
  [
    'nothing that another session of the role removed',
    [ann.revokes('app'), 5, ann.inSession('second').revokes('web')],
    { added: 'web' },
  ],
  [
    'nothing if it is unclear who came last',
    [ann.revokes('app'), bob.revokes('web')],
    { added: '', holds: 'earlier-change' },
  ],
  [
    'the later change, though its event came first',
    [ann.revokes('app', { late: 20 }), 5, bob.revokes('web')],
    { added: 'web' },
  ],
  [
    "nothing when a visitor's leaving empties the group",
    [job.adds('runner'), MINUTE, ann.revokes('app web'), 2 * MINUTE, job.revokes('runner')],
    { added: '', named: 'app web' },
  ],
  [
    "nothing of a person's when a failed swap completes the loss",
    [ann.revokes('app'), 2 * MINUTE, terraform.revokes('cache'), terraform.failsToAdd('logs')],
    { added: '' },
    { ...FOUR, settings: { checks: { 'lost-rules': { action: 'restore' } } } },
  ],
]);

/** The events of the later call come first. */
const OVERTAKEN = { late: 20 };
const SSH = { rules: 'sshVpn sshWorld cache' };

table('the latest word: after a failed replace, a later Authorize', [
  [
    'that leaves a rule out keeps it out',
    [failedReplace('app web', OVERTAKEN), 11, terraform.adds('app')],
    { added: '', holds: 'superseded' },
  ],
  [
    'within 10 s does not',
    [failedReplace('app web', OVERTAKEN), 10, terraform.adds('app')],
    { added: 'web', holds: '' },
  ],
  [
    'counts even if it fails',
    [failedReplace('app web', OVERTAKEN), 11, terraform.failsToAdd('app')],
    { added: 'app', skipped: { web: 'superseded' } },
  ],
  [
    "counts in any of the role's sessions",
    [failedReplace('app web', OVERTAKEN), 11, terraform.inSession('second').adds('app')],
    { added: '' },
  ],
  ['of another role does not count', [failedReplace('app web', OVERTAKEN), 11, pulumi.adds('app')], { added: 'web' }],
  [
    'that shares only the ports does not count',
    [failedReplace('app web', OVERTAKEN), 15, terraform.adds('batch')],
    { added: 'app web' },
  ],
  [
    'that shares only the ports counts for a sensitive rule',
    [failedReplace('sshVpn sshWorld', OVERTAKEN), 15, terraform.adds('runner')],
    { added: 'sshVpn', skipped: { sshWorld: 'superseded' } },
    SSH,
  ],
  [
    'on other ports does not count for a sensitive rule',
    [failedReplace('sshVpn sshWorld', OVERTAKEN), 15, terraform.adds('logs')],
    { added: 'sshVpn sshWorld' },
    SSH,
  ],
  [
    'that asks only for another rule of the same Revoke counts for a sensitive rule',
    [
      terraform.failsToAdd('sshWorld', { ...DUPLICATE, ...OVERTAKEN }),
      1,
      terraform.revokes('app sshWorld', OVERTAKEN),
      15,
      terraform.failsToAdd('app'),
    ],
    { added: 'app', skipped: { sshWorld: 'superseded' } },
    { rules: 'app cache queue sshWorld' },
  ],
]);

const besideLateChange = (names, late) => [
  terraform.revokes('app'),
  pulumi.adds(names, { late }),
  terraform.failsToAdd('app'),
];

table(
  'the whole story: a change that no event explains',
  [
    [
      'on the same ports is waited for',
      besideLateChange('batch', 4 * MINUTE),
      { added: 'app', told: ['restored closed warning'] },
    ],
    [
      'is waited for no longer than five minutes',
      besideLateChange('batch', 6 * MINUTE),
      { holds: 'unknown-caller', told: ['alerted open critical', 'restored closed warning'] },
    ],
    [
      'ends in an alert if its event never comes',
      besideLateChange('batch', NO_EVENT.late),
      { added: '', holds: 'unknown-caller' },
    ],
    ['on other ports is not waited for', besideLateChange('logs', NO_EVENT.late), { added: 'app', holds: '' }],
    [
      'may turn out to be the latest word',
      [failedReplace('app web', { late: MINUTE }), 20, terraform.adds('app', LATE)],
      { added: '', holds: 'superseded' },
    ],
  ],
  FOUR,
);

const rejectedAfter = (seconds, names) => [terraform.revokes(names), seconds, terraform.failsToAdd(names)];
const racing = (who, seconds) => [who.failsToAdd('app', DUPLICATE), seconds, who.revokes('app')];

table(
  'one run: a failed replace',
  [
    ['needs one session', [terraform.revokes('app'), terraform.inSession('second').failsToAdd('app')], { added: '' }],
    ["may be a person's", [ann.revokes('app'), 5, ann.failsToAdd('app')], { added: 'app', checks: 'failed-replace' }],
    [
      'brings a sensitive rule back if it was rejected after 60 s',
      rejectedAfter(60, 'sshWorld'),
      { added: 'sshWorld' },
    ],
    ['does not after 61 s', rejectedAfter(61, 'sshWorld'), { added: '', checks: 'failed-replace' }],
    ['brings a public rule back if it was rejected after 60 s', rejectedAfter(60, 'office'), { added: 'office' }],
    ['does not bring that back after 61 s', rejectedAfter(61, 'office'), { added: '', holds: 'too-late' }],
    [
      'follows deploySettleSeconds in that',
      rejectedAfter(61, 'office'),
      { added: 'office' },
      { settings: { deploySettleSeconds: 61 } },
    ],
    ['brings a private rule back until its probation ends', rejectedAfter(300, 'app'), { added: 'app' }],
    ['is none after that', rejectedAfter(301, 'app'), { added: '' }],
    ['may have its Authorize 10 s before its Revoke', racing(terraform, 10), { added: 'app' }],
    ['may so whatever settleSeconds is', racing(terraform, 10), { added: 'app' }, { settings: { settleSeconds: 1 } }],
    ['may not have it 11 s before', racing(terraform, 11), { added: '' }],
    ["is not a person's duplicate followed by a Revoke", racing(ann, 5), { added: '' }],
    [
      'brings back what it had left out, when a second resource of the apply is rejected for it',
      [
        terraform.revokes('app'),
        terraform.revokes('cache'),
        terraform.failsToAdd('app'),
        5,
        terraform.failsToAdd('cache'),
      ],
      { added: 'app cache', open: 0 },
    ],
    [
      'keeps an incident open for that rule if it is held',
      [terraform.revokes('app office'), terraform.failsToAdd('app'), 90, terraform.failsToAdd('office')],
      { added: 'app', holds: 'too-late', open: 1 },
    ],
    [
      "may come in the same second as another session's healthy replace",
      [pulumi.revokes('app'), pulumi.adds('app'), failedReplace('app')],
      { added: 'app' },
    ],
    [
      'leaves out what it did not ask for again',
      [terraform.revokes('app cache'), terraform.failsToAdd('app')],
      { added: 'app', open: 0 },
    ],
  ],
  { rules: 'app cache queue office sshWorld' },
);

table(
  'gave up: an Authorize that',
  [
    [
      'was throttled counts as rejected',
      [terraform.revokes('app'), terraform.failsToAdd('app', THROTTLED)],
      { added: 'app', checks: 'failed-replace' },
    ],
    [
      'met a 5xx counts as rejected',
      [terraform.revokes('app'), terraform.failsToAdd('app', { error: 'Server.InternalError' })],
      { added: 'app' },
    ],
    [
      'is made good before the group settles counts for nothing',
      [terraform.revokes('app'), terraform.failsToAdd('app', THROTTLED), 59, terraform.adds('app')],
      { added: '', told: [] },
    ],
    [
      'was denied earns no restore',
      [terraform.revokes('app'), terraform.failsToAdd('app', DENIED)],
      { added: '', checks: 'failed-swap' },
    ],
    [
      'was denied earns none from failed-swap either',
      [terraform.revokes('app'), terraform.failsToAdd('app', DENIED)],
      { added: '' },
      { settings: { checks: { 'failed-swap': { action: 'restore' } } } },
    ],
    [
      'was a dry run is no evidence',
      [terraform.revokes('app'), terraform.failsToAdd('app', { error: 'DryRunOperation' })],
      { told: [] },
    ],
  ],
  FOUR,
);

const visit = (names, seconds, leaving = job) => [job.adds(names), seconds, leaving.revokes(names)];
const QUIET = { added: '', told: [] };
const WIPED = { checks: 'empty-group' };

table(
  'no visitor: in an empty group, it is',
  [
    ['a visit if an address stays for a week', visit('runner', 7 * DAY), QUIET],
    ['none if it stays a second longer', visit('runner', 7 * DAY + 1), WIPED],
    ['a visit with any number of rules', visit('runner runnerHttp runnerHttps', MINUTE), QUIET],
    ['a visit under another session', visit('runner', MINUTE, job.inSession('second')), QUIET],
    ['none if someone else revokes it', visit('runner', MINUTE, ann), WIPED],
    ['none through a deploy tool', [terraform.adds('runner'), 2 * MINUTE, terraform.revokes('runner')], WIPED],
    [
      'none if a swap then fails',
      [visit('runner', MINUTE), job.failsToAdd('partner')],
      { added: '', checks: 'empty-group failed-swap' },
    ],
    ['a visit if a range stays for six hours', visit('app', 6 * HOUR), QUIET],
    ['none if a range stays a second longer', visit('app', 6 * HOUR + 1), WIPED],
    ['a visit with two ranges', visit('app web', MINUTE), QUIET],
    ['none with three ranges', visit('app web batch', MINUTE), { named: 'app web batch' }],
    ['none if another session revokes a range', visit('app', MINUTE, job.inSession('second')), WIPED],
  ],
  { rules: '' },
);

const unexplainedFor = (seconds) => [bob.adds('cache', NO_EVENT), sweep, seconds, ann.revokes('app web cache')];

table('no visitor: a rule whose owner is not known', [
  ['stays out if it appeared within the hour', unexplainedFor(HOUR - 1), { live: 'app web', holds: 'unknown-caller' }],
  ['comes back if it is an hour old', unexplainedFor(HOUR), { added: 'app web cache' }],
]);

const addedBy = (who, names) => [who.adds(names), 20 * MINUTE, ann.revokes(`app ${names}`)];
const original = (name) => ({ rules: `app ${name}` });

table(
  'vouched for: after a wipe',
  [
    [
      "a person's public address stays out",
      addedBy(bob, 'partner'),
      { added: 'app', skipped: { partner: 'unvouched' } },
    ],
    ["a person's public range stays out", addedBy(bob, 'office'), { added: 'app', holds: 'unvouched' }],
    ["a person's prefix list stays out", addedBy(bob, 'httpsList'), { added: 'app', holds: 'unvouched' }],
    ["a deploy tool's public address comes back", addedBy(terraform, 'partner'), { added: 'app partner' }],
    [
      'a public range from the first sweep comes back',
      [ann.revokes('app office')],
      { added: 'app office' },
      original('office'),
    ],
    [
      'a prefix list from the first sweep comes back',
      [ann.revokes('app httpsList')],
      { added: 'app httpsList' },
      original('httpsList'),
    ],
    [
      'a public address from the first sweep stays out',
      [ann.revokes('app partner')],
      { added: 'app', holds: 'unvouched' },
      original('partner'),
    ],
    [
      'peers that are not public come back',
      addedBy(bob, 'peerGroup carrierNat uniqueLocal ownVpc'),
      { added: 'app peerGroup carrierNat uniqueLocal ownVpc' },
    ],
    [
      'a failed replace vouches for its own rules',
      failedReplace('app partner'),
      { added: 'app partner' },
      original('partner'),
    ],
    [
      'our restore has not changed who added a rule',
      [addedBy(terraform, 'partner'), 2 * DAY, bob.revokes('app partner')],
      { live: 'app partner' },
    ],
  ],
  { rules: 'app' },
);

const wipe = ann.revokes('app web');
const WARNED = { told: ['restored closed warning', 'alerted closed warning unwanted'], incidents: 1 };
const NOT_WARNED = { told: ['restored closed warning'] };

table('whoever emptied a group', [
  ['has 30 s to fill it', [wipe, 27, ann.adds('allSubnets')], QUIET],
  ['is overruled after that, and one alert says so', [wipe, 31, ann.adds('cache'), MINUTE, ann.adds('queue')], WARNED],
  ['may protest until the probation ends', [wipe, 330, ann.adds('cache')], WARNED],
  ['does not protest after it', [wipe, 331, ann.adds('cache')], NOT_WARNED],
  ['protests by being refused our rule', [wipe, MINUTE, ann.failsToAdd('app', DUPLICATE)], WARNED],
  ['does not protest in the other direction', [wipe, MINUTE, ann.adds('dnsOut')], NOT_WARNED],
  ['is not spoken for by someone else', [wipe, MINUTE, bob.adds('cache')], NOT_WARNED],
  [
    'may still protest after our next restore',
    [wipe, MINUTE, ann.revokes('dnsOut'), MINUTE, ann.adds('cache')],
    { told: ['restored closed warning', ...WARNED.told] },
    { rules: 'app web dnsOut' },
  ],
]);
