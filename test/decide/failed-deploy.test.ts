import { noteCalls } from '../../core/decide/note-calls.js';
import { reportedCalls } from '../../core/decide/operator/failed-deploy.js';
import { actor, ann, DENIED, DUPLICATE, HOUR, NO_EVENT, pulumi, responder, rulesNamed, terraform } from './cast.js';
import { table } from './table.js';

/** What `run` sends when its command has failed, 30 s after it began. */
const reports =
  (revokes, authorizes = revokes) =>
  (scene) => {
    const report = {
      revokes: rulesNamed(revokes),
      authorizes: rulesNamed(authorizes),
      seconds: 30,
      tool: 'terraform',
      caller: 'arn:aws:sts::111122223333:assumed-role/deploy/first',
    };
    scene.record = noteCalls(
      scene.record,
      reportedCalls(scene.record, scene.live, report, scene.context),
      scene.context,
    );
    scene.runGuard();
    scene.addedAtOnce = scene.added.length;
  };
const backAtOnce = (count) => (scene) => {
  if (scene.addedAtOnce !== count) throw new Error(`${scene.addedAtOnce} rules came back at once, and not ${count}.`);
};

const LATE = { late: 45 };
const fails = (who, revokes, asks, options = LATE) => [
  who.revokes(revokes, options),
  who.failsToAdd(asks, { ...DUPLICATE, ...options }),
];
const ONCE = { told: ['restored closed warning'], open: 0 };
const assumed = actor('assumed-by-the-provider', 'other', { tool: 'terraform' });

table(
  'a failure that run reports is restored at once, and told once,',
  [
    [
      'when its events come 45 s later',
      [fails(terraform, 'app web', 'app web web'), 1, reports('app web'), backAtOnce(2)],
      { added: 'app web', ...ONCE },
    ],
    [
      'when it is reported in the same second',
      [fails(terraform, 'app web', 'app web web'), reports('app web'), backAtOnce(2)],
      ONCE,
    ],
    [
      'when they come after the group has settled',
      [fails(terraform, 'app web', 'app web web', { late: 400 }), 1, reports('app web')],
      ONCE,
    ],
    [
      'when they never come',
      [fails(terraform, 'app web', 'app web web', NO_EVENT), 1, reports('app web'), backAtOnce(2)],
      ONCE,
    ],
    [
      'when they name a role that the provider assumed',
      [fails(assumed, 'app web', 'app web web'), 1, reports('app web'), backAtOnce(2)],
      ONCE,
    ],
    [
      'when they came first',
      [fails(terraform, 'app web', 'app web web', {}), 20, reports('app web')],
      { added: 'app web', ...ONCE },
    ],
    [
      "when only the Revoke's has come",
      [
        terraform.revokes('app web'),
        terraform.failsToAdd('app web web', { ...DUPLICATE, ...LATE }),
        20,
        reports('app web'),
        backAtOnce(2),
      ],
      ONCE,
    ],
    [
      "when only the rejection's has come",
      [
        terraform.revokes('app web', LATE),
        terraform.failsToAdd('app web web', DUPLICATE),
        20,
        reports('app web'),
        backAtOnce(2),
      ],
      ONCE,
    ],
    [
      'when the Revokes of two resources were heard 20 s apart',
      [terraform.revokes('app'), 20, terraform.revokes('cache'), 5, reports('app cache'), backAtOnce(2)],
      ONCE,
    ],
    [
      'when the deploy was stopped before its Authorize',
      [terraform.revokes('app web', LATE), 1, reports('app web'), backAtOnce(2)],
      ONCE,
    ],
    [
      'when it is reported twice',
      [fails(terraform, 'app web', 'app web web'), 1, reports('app web'), 1, reports('app web')],
      ONCE,
    ],
    [
      'beside resources on the same ports that succeeded',
      [
        terraform.revokes('web', LATE),
        terraform.adds('web batch', LATE),
        fails(terraform, 'app', 'app app'),
        1,
        reports('app web', 'app web batch'),
        backAtOnce(1),
      ],
      { live: 'app web batch cache queue', ...ONCE },
    ],
    [
      'without the rule that the plan drops',
      [fails(terraform, 'app web', 'app app'), 1, reports('app web', 'app')],
      { added: 'app', ...ONCE },
    ],
  ],
  { rules: 'app web cache queue' },
);

table('a failure that run reports', [
  [
    'leaves to the events a rule that the deploy asked for although its plan did not',
    [fails(terraform, 'app web', 'app web web'), 1, reports('app web', 'app'), backAtOnce(1)],
    { added: 'app web', open: 0 },
  ],
  [
    'restores nothing that the plan does not revoke',
    [ann.revokes('web', LATE), 1, reports('app', 'app web')],
    { added: '' },
  ],
  [
    'restores nothing that the plan only revokes',
    [terraform.revokes('app', LATE), 1, reports('app', 'batch')],
    { added: '' },
  ],
  ...[
    ['a person', ann],
    ["another role's deploy", pulumi],
    ["another session of the deploy's role", terraform.inSession('hotfix')],
  ].map(([name, who]) => [
    `leaves out what an event shows ${name} revoking`,
    [who.revokes('web'), 5, fails(terraform, 'app', 'app app'), 1, reports('app web')],
    { added: 'app' },
  ]),
  [
    'leaves out a rule that went before the deploy',
    [ann.revokes('web', NO_EVENT), (scene) => scene.runGuard(true), HOUR, reports('app web')],
    { added: '' },
  ],
  [
    'leaves out an offending rule',
    [terraform.adds('sshWorld'), HOUR, terraform.revokes('app sshWorld', LATE), 1, reports('app sshWorld')],
    { added: 'app' },
  ],
  [
    'leaves out what an event shows that the deploy may not add',
    [terraform.revokes('app'), terraform.failsToAdd('app', DENIED), 5, reports('app')],
    { added: '', open: 1 },
  ],
  [
    'leaves out what a later apply has dropped',
    [terraform.revokes('app web'), 15, terraform.adds('app'), 5, reports('app web')],
    { added: '', holds: 'superseded' },
  ],
  [
    'leaves out a rule that was edited',
    [responder.edits('allOut', 'dnsOut', LATE), 1, reports('allOut')],
    { added: '' },
    { rules: 'allOut' },
  ],
  ...[
    ['a responder', [responder.revokes('app', LATE)]],
    ['another pipeline', [terraform.inSession('hotfix').revokes('app', LATE)]],
    [
      'a responder, after the deploy had replaced it,',
      [terraform.revokes('app', LATE), 1, terraform.adds('app', LATE), 1, responder.revokes('app', LATE)],
    ],
  ].map(([who, steps]) => [
    `says so when a late event shows that ${who} revoked the rule`,
    [steps, 1, reports('app')],
    { told: ['restored closed warning', 'alerted closed warning unwanted'], incidents: 1 },
  ]),
  ...[
    ['mode: alert', { settings: { mode: 'alert' } }, 'alert-mode'],
    ['a pause', { facts: { pauses: [{ until: Number.MAX_SAFE_INTEGER }] } }, 'paused'],
    ['the breaker', { facts: { breaker: 'open' } }, 'breaker'],
  ].map(([name, given, holds]) => [
    `is held by ${name}, and stays one open incident through its events`,
    [fails(terraform, 'app web', 'app web web'), 1, reports('app web')],
    { added: '', holds, told: ['alerted open critical'], open: 1 },
    given,
  ]),
]);
