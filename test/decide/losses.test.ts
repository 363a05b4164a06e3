import {
  actor,
  ann,
  bob,
  DAY,
  DUPLICATE,
  HOUR,
  MINUTE,
  NO_EVENT,
  pulumi,
  responder,
  THROTTLED,
  terraform,
} from './cast.js';
import { operator, sweep } from './steps.js';
import { table } from './table.js';

const FIVE = { rules: 'app web cache queue metrics' };
const SILENT = { told: [] };
const checks = (changes) => ({ settings: { checks: changes } });
const swap = (who, options) => [who.revokes('app'), who.failsToAdd('batch', options)];

table(
  'lost-rules',
  [
    [
      'fails for two rules of six',
      [ann.revokes('app web')],
      { checks: 'lost-rules', added: '' },
      { rules: 'app web cache queue metrics logs' },
    ],
    [
      'does not for two of seven',
      [ann.revokes('app web')],
      { checks: 'rule-removed' },
      { rules: 'app web batch cache queue metrics logs' },
    ],
    [
      "does not count a failed deploy's rule towards the one that someone else removed",
      [...swap(terraform), 5, ann.revokes('web')],
      { checks: 'failed-swap rule-removed', added: '' },
      { ...FIVE, ...checks({ 'lost-rules': { action: 'restore' } }) },
    ],
    ['does not for one of two', [ann.revokes('app')], { checks: 'rule-removed' }, { rules: 'app web' }],
    [
      'fails for allow-all egress alone',
      [terraform.revokes('allOut'), terraform.adds('dnsOut')],
      { checks: 'lost-rules' },
      { rules: 'allOut' },
    ],
    [
      'adds up removals within the probation',
      [terraform.revokes('app'), 299, terraform.revokes('web')],
      { checks: 'lost-rules' },
    ],
    ['does not add up those further apart', [terraform.revokes('app'), 300, terraform.revokes('web')], SILENT],
    ['does not count a rule whose traffic another allows', [ann.adds('allSubnets'), ann.revokes('app web')], SILENT],
    [
      'restores if told to',
      [ann.revokes('app web')],
      { added: 'app web' },
      checks({ 'lost-rules': { action: 'restore' } }),
    ],
  ],
  FIVE,
);

table(
  'failed-swap',
  [
    ['names the rule that went', swap(terraform), { checks: 'failed-swap', named: 'app', added: '' }],
    ['fails for a throttled call too', swap(terraform, THROTTLED), { checks: 'failed-swap' }],
    ["fails for a person's calls too", swap(ann), { checks: 'failed-swap' }],
    ['fails when its event is seven minutes late', swap(terraform, { late: 7 * MINUTE }), { checks: 'failed-swap' }],
    ['needs one session', [terraform.revokes('app'), terraform.inSession('second').failsToAdd('batch')], SILENT],
    ['needs one direction', [terraform.revokes('app'), terraform.failsToAdd('dnsOut')], SILENT],
    [
      'needs a rule that is lost',
      [terraform.adds('allSubnets'), terraform.revokes('app'), terraform.failsToAdd('logs')],
      SILENT,
    ],
    ['needs the request to be still unmet', [swap(terraform), 20, terraform.adds('batch')], SILENT],
    [
      'gives way to a failed replace of that change',
      [terraform.revokes('app cache'), terraform.failsToAdd('app logs')],
      { checks: 'failed-replace lost-rules', added: 'app' },
    ],
    ['decides alone in an empty direction', swap(ann), { added: '', open: 1 }, { rules: 'app' }],
    ['restores if told to', swap(terraform), { added: 'app' }, checks({ 'failed-swap': { action: 'restore' } })],
  ],
  FIVE,
);

const NAMED = { checks: 'rule-removed', named: 'app', added: '' };
const again = (seconds) => [ann.revokes('app'), HOUR, terraform.adds('app'), seconds - HOUR, ann.revokes('app')];

table(
  'rule-removed',
  [
    ['fails when someone else removes a rule', [ann.revokes('app')], NAMED],
    ['fails when they edit it', [ann.edits('app', 'batch')], NAMED],
    ['fails when they narrow it', [ann.edits('allSubnets', 'app')], { named: 'allSubnets' }, { rules: 'allSubnets' }],
    ['does not when they widen it', [ann.edits('app', 'allSubnets')], SILENT],
    ['fails when no event says who', [terraform.revokes('app', NO_EVENT), sweep], NAMED],
    [
      "fails when a deploy purges a person's rule",
      [ann.adds('logs'), DAY, terraform.revokes('logs')],
      { checks: 'rule-removed' },
    ],
    [
      'fails when its remover was refused it as a duplicate that day',
      [terraform.failsToAdd('app', DUPLICATE), DAY - 2 * MINUTE, terraform.revokes('app')],
      { checks: 'duplicate-peer rule-removed' },
    ],
    [
      'does not if that is a day ago',
      [terraform.failsToAdd('app', DUPLICATE), DAY, terraform.revokes('app')],
      { checks: 'duplicate-peer' },
    ],
    ['is silent when its owner edits it', [terraform.edits('app', 'batch')], SILENT],
    [
      'fails when that session then fails to add its old form',
      [terraform.edits('app', 'batch'), 20, terraform.failsToAdd('app', THROTTLED)],
      NAMED,
    ],
    [
      'does not when another session fails to',
      [terraform.edits('app', 'batch'), 20, pulumi.failsToAdd('app', THROTTLED)],
      SILENT,
    ],
    [
      "counts the owner's deploy with by: anyone",
      [terraform.revokes('app')],
      NAMED,
      checks({ 'rule-removed': { by: 'anyone' } }),
    ],
    ['is told once a day for a rule', again(DAY - 1), { incidents: 1 }],
    ['is told again the next day', again(DAY), { incidents: 2 }],
    ['is silent in a group that is not in use', [ann.revokes('app')], SILENT, { facts: { inUse: false } }],
    ['is silent for a rule that was open to the world', [ann.revokes('sshWorld')], SILENT, { rules: 'app sshWorld' }],
    ['restores if told to', [ann.revokes('app')], { added: 'app' }, checks({ 'rule-removed': { action: 'restore' } })],
  ],
  FIVE,
);

const controller = actor('controller', 'first', { userAgent: 'elbv2.k8s.aws/v2.7.0' });
const secondPipeline = actor('other-deploy', 'first', { tool: 'terraform' });
const REMOVED = { checks: 'rule-removed' };

table(
  'a removal is intended',
  [
    ['if its owner made it', [bob.adds('logs'), 8 * DAY, bob.revokes('logs')], SILENT],
    [
      'if the same tool made it under another role',
      [terraform.adds('logs'), DAY, secondPipeline.revokes('logs')],
      SILENT,
    ],
    ['not if another tool made it', [terraform.adds('logs'), DAY, pulumi.revokes('logs')], REMOVED],
    ['if any tool removed a rule from before the first sweep', [pulumi.revokes('app')], SILENT],
    ['if a trusted caller made it', [responder.revokes('app')], SILENT],
    ['not if its owner removed enough for lost-rules', [terraform.revokes('app web')], { checks: 'lost-rules' }],
    [
      'if a controller emptied a group that it owns',
      [controller.revokes('app web')],
      SILENT,
      { rules: 'app web', facts: { name: 'k8s-traffic' } },
    ],
    ['not in any other group', [controller.revokes('app')], REMOVED],
    [
      'if an alert had objected to the rule',
      [ann.adds('sshWorld'), HOUR, bob.revokes('sshWorld')],
      { checks: 'open-to-world' },
    ],
    ['if an operator made it', [operator.restoresSnapshot('app')], { live: 'app', told: ['operator closed info'] }],
  ],
  FIVE,
);
