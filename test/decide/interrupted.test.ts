import { ann, bob, DAY, failedReplace, HOUR, MINUTE, NO_EVENT, NOT_FOUND, responder, terraform } from './cast.js';
import { fromNowOn, operator } from './steps.js';
import { table } from './table.js';

/** The restore is decided, its writes fail while `meanwhile` happens, and then they work again. */
const interrupted = (cause, ...meanwhile) => [
  fromNowOn({ writesFail: true }),
  cause,
  40,
  meanwhile,
  10,
  fromNowOn({ writesFail: false }),
];
const deploy = failedReplace('app web');
const wipe = ann.revokes('app web');
const both = (cause) => ({ added: '', skipped: { app: cause, web: cause } });

table('an interrupted restore', [
  ['goes on if nothing has happened', interrupted(deploy), { added: 'app web', told: ['restored closed warning'] }],
  ['does not add what someone has put back', interrupted(deploy, bob.adds('app')), { added: 'web', open: 0 }],
  [
    'does not add what came back and was closed again',
    interrupted(deploy, bob.adds('app'), 5, responder.revokes('app')),
    { added: '' },
  ],
  [
    'does not add what came and went again by any hand',
    interrupted(deploy, bob.adds('app'), 5, bob.revokes('app')),
    { live: 'web' },
  ],
  [
    'drops what the next apply leaves out',
    interrupted(deploy, terraform.failsToAdd('app')),
    { added: 'app', skipped: { web: 'superseded' } },
  ],
  [
    'waits for the event of another change on its ports',
    interrupted(deploy, bob.adds('batch', { late: 45 })),
    { added: 'app web', told: ['restored closed warning'] },
  ],
  ['gives up if that does not come', interrupted(deploy, bob.adds('batch', NO_EVENT)), both('unknown-caller')],
  ['stops for a pause', interrupted(deploy, operator.pauses(60)), { ...both('paused'), open: 1 }],
  ['stops for a responder', interrupted(wipe, responder.revokes('logs', NOT_FOUND)), both('trusted-caller')],
  ['stops for a Delete', interrupted(wipe, bob.failsToDelete()), both('being-deleted')],
  ['ends with the group', interrupted(wipe, bob.deletes()), { ...both('group-deleted'), open: 0 }],
  ['goes on for an hour', interrupted(deploy, 58 * MINUTE), { added: 'app web' }],
  ['gives up after that', interrupted(deploy, HOUR), { ...both('too-late'), open: 1 }],
  [
    'drops a wipe that turns out to be a failed swap',
    interrupted([wipe, ann.failsToAdd('batch', { late: 45 })]),
    { added: '', open: 1 },
  ],
  [
    'does not grow by a later loss',
    interrupted(deploy, bob.revokes('cache')),
    { added: 'app web', live: 'app web queue' },
    { rules: 'app web cache queue' },
  ],
  [
    'does not grow by a rule that was held',
    interrupted(ann.revokes('app partner'), bob.failsToAdd('logs')),
    { added: 'app' },
    { rules: 'app partner' },
  ],
]);

const order = (...meanwhile) => [
  ann.revokes('app partner'),
  MINUTE,
  interrupted(operator.restoresGroup({ force: true }), meanwhile),
];

table(
  "an operator's interrupted restore",
  [
    ['goes on whatever the holds say', order(), { added: 'app partner', open: 0 }],
    ['goes on in a pause that began before it', [operator.pauses(DAY), order()], { added: 'app partner' }],
    ['stops for a later pause', order(operator.pauses(60)), { added: '', open: 1 }],
    ['gives up after an hour', order(HOUR), { added: '', skipped: { app: 'too-late', partner: 'too-late' } }],
  ],
  { rules: 'app partner', settings: { mode: 'alert' } },
);
