import type { Outcome } from '../../core/alerts/alert.js';
import type { CheckId } from '../../core/policy/finding.js';
import type { HoldId } from '../../core/policy/hold-reasons.js';
import type { SettingsInput } from '../../core/policy/settings.js';
import type { Account } from '../account.js';
import { DUAL_STACK_VPC } from '../ec2/network.js';
import type { RuleSpec } from '../ec2/rule.js';
import type { Group, GroupSpec } from '../group.js';
import { RESPONDERS_NAMED } from '../personas.js';
import { APP, allTraffic, https, OFFICE, postgres, rule, ssh, tcp, VPN, WORKERS, WORLD, WORLD_V6 } from '../rules.js';

export interface Story {
  /** The first is the one that lists show. */
  names: string[];
  title: string;
  setting: string;
  /** What the story changes in the settings that are shipped. */
  settings?: SettingsInput;
  group: GroupSpec;
  play(account: Account, group: Group): Promise<unknown>;
  ending: {
    ingress: RuleSpec[];
    /** Of its alerts, in order. */
    outcomes: Outcome[];
    /** How many pages were opened. Each must have closed again. */
    pages?: number;
    checks?: CheckId[];
    holds?: HoldId[];
    moral: string;
  };
}

export const DATABASE = [
  postgres(APP, { description: 'app servers' }),
  postgres(WORKERS, { description: 'workers' }),
  postgres(OFFICE, { description: 'office' }),
];
const METRICS = tcp(9100, APP, { description: 'metrics' });

/** The demo's stand-in for PagerDuty is stored under this name. */
export const PAGER_SECRET = 'payments/pagerduty';

export const STORIES: Story[] = [
  {
    names: ['A', 'failed-deploy', 'failed-replace'],
    title: 'Incident A: a failed deploy empties the group of a database',
    setting:
      'To add one address, Terraform revokes the whole list and authorizes it again. The new list has an address twice, so EC2 rejects it, and the deploy stops with the database cut off.',
    group: { name: 'orders-db', ingress: DATABASE },
    play: ({ terraform }, db) => terraform.replace(db, [...DATABASE, postgres(VPN), postgres(APP)]),
    ending: {
      ingress: DATABASE,
      outcomes: ['restored'],
      checks: ['failed-replace'],
      moral: 'The three rules are back. The new address is not, since no snapshot ever held it.',
    },
  },
  {
    names: ['B', 'two-owners', 'ownership-conflict'],
    title: 'Incident B: two resources own one group',
    setting:
      "One Pulumi stack lists the group's rules inline, and another adds a rule as a resource of its own. Each deploy undoes the other, and each reports success.",
    group: { name: 'internal-api', ingress: [https(OFFICE), https(VPN)] },
    async play(account, api) {
      await account.pulumi.authorize(api, [METRICS]);
      await account.advance(600);
      await account.pulumi.revoke(api, [METRICS]);
      await account.advance(600);
      await account.pulumi.authorize(api, [METRICS]);
    },
    ending: {
      ingress: [https(OFFICE), https(VPN), METRICS],
      outcomes: ['alerted'],
      checks: ['ownership-conflict'],
      moral: 'The guardrail names the conflict and takes no side: only the code can settle it.',
    },
  },
  {
    names: ['C', 'listener', 'ipv6-twin'],
    title: 'Incident C: a load balancer listener brings its own rules',
    setting:
      'In a dual-stack VPC, a Pulumi component opens a port for each listener, for IPv4 only. Port 443 is open already, so the deploy dies on a duplicate, and IPv6 clients cannot reach port 80.',
    group: { name: 'web-lb', vpcId: DUAL_STACK_VPC, ingress: [https(WORLD), https(WORLD_V6)] },
    async play({ pulumi }, lb) {
      await pulumi.authorize(lb, [tcp(80, WORLD)]);
      await pulumi.authorize(lb, [https(WORLD)]);
    },
    ending: {
      ingress: [https(WORLD), https(WORLD_V6), tcp(80, WORLD)],
      outcomes: ['alerted'],
      checks: ['duplicate-peer', 'ipv6-twin'],
      moral: 'Both faults are named. The guardrail does not invent the missing IPv6 rule.',
    },
  },
  {
    names: ['D', 'lost-track', 'duplicate-peer'],
    title: 'Incident D: a tool loses track of a rule and adds it again',
    setting:
      'Someone adds an address in the console. EC2 reads it back merged with the others on that port, so Terraform does not recognise it, and asks for it again along with a new one.',
    group: { name: 'bastion', ingress: [ssh(OFFICE)] },
    async play(account, bastion) {
      await account.person.authorize(bastion, [ssh(VPN)]);
      await account.advance(600);
      await account.terraform.authorize(bastion, [ssh(VPN), ssh(APP)]);
    },
    ending: {
      ingress: [ssh(OFFICE), ssh(VPN)],
      outcomes: ['alerted'],
      checks: ['duplicate-peer'],
      moral: 'The alert says who added the first copy, and which rule of the rejected request is still missing.',
    },
  },
  {
    names: ['E', 'all-protocols', 'ignored-ports'],
    title: 'Incident E: protocol -1 opens every port',
    setting: 'A rule asks for port 6379 with protocol -1. EC2 accepts it and drops the port without a word.',
    group: { name: 'cache', ingress: [tcp(6379, APP)] },
    play: ({ terraform }, cache) => terraform.authorize(cache, [rule('-1', 6379, 6379, WORKERS)]),
    ending: {
      ingress: [tcp(6379, APP), allTraffic(WORKERS)],
      outcomes: ['alerted'],
      checks: ['ignored-ports'],
      moral: 'The alert says what was asked for and what was opened.',
    },
  },
  {
    names: ['healthy'],
    title: 'An ordinary deploy is left alone',
    setting: 'The same kind of change as in incident A, with a correct list. The group is empty for a moment here too.',
    group: { name: 'reports-db', ingress: DATABASE },
    async play(account, db) {
      await account.terraform.wipe(db);
      await account.advance(3);
      await account.terraform.authorize(db, [...DATABASE, postgres(VPN)]);
    },
    ending: {
      ingress: [...DATABASE, postgres(VPN)],
      outcomes: [],
      moral: 'The guardrail let the deploy finish: no write, and no alert.',
    },
  },
  {
    names: ['wipe'],
    title: "As installed, a person's wipe is only alerted",
    setting:
      'Someone empties a group in the console. That may be an accident, or a responder who cuts off a compromised host: the calls are the same, and the settings do not say who the responders are.',
    group: { name: 'billing-db', ingress: DATABASE },
    play: ({ person }, db) => person.wipe(db),
    ending: {
      ingress: [],
      outcomes: ['alerted'],
      checks: ['empty-group'],
      holds: ['maybe-deliberate'],
      moral: 'The group stays closed. The alert has the line that restores it, and says how to make that automatic.',
    },
  },
  {
    names: ['wipe-restored'],
    title: "With responders named, a person's wipe is restored",
    setting:
      'The same wipe, but trustedCallers names the role of the incident responders. This person does not have it.',
    settings: RESPONDERS_NAMED,
    group: { name: 'billing-db', ingress: DATABASE },
    play: ({ person }, db) => person.wipe(db),
    ending: {
      ingress: DATABASE,
      outcomes: ['restored'],
      checks: ['empty-group'],
      moral: 'It was no responder, so the three rules are back.',
    },
  },
  {
    names: ['page', 'pagerduty'],
    title: 'The team that owns the group is woken, and the page closes by itself',
    setting:
      "A route sends the payments team's groups to its own PagerDuty service. An apply removes every rule of its database. The code may have asked for that, so the guardrail pages. Ten minutes later, the engineer on call reverts the change.",
    settings: { routes: [{ match: { tags: { team: 'payments' } }, pagerDutySecret: PAGER_SECRET }] },
    group: { name: 'payments-db', tags: { team: 'payments' }, ingress: DATABASE },
    async play(account, db) {
      await account.terraform.wipe(db);
      await account.advance(600);
      await account.terraform.authorize(db, DATABASE);
    },
    ending: {
      ingress: DATABASE,
      outcomes: ['alerted', 'resolved'],
      holds: ['deploy-removed'],
      pages: 1,
      moral: 'One page, which was open for as long as the database was cut off.',
    },
  },
  {
    names: ['quarantine'],
    title: "A responder's lock-down stands",
    setting: 'An incident responder, whose role is in trustedCallers, cuts a compromised host off on purpose.',
    settings: RESPONDERS_NAMED,
    group: { name: 'build-host', ingress: [ssh(OFFICE), https(APP)] },
    play: ({ responder }, host) => responder.wipe(host),
    ending: {
      ingress: [],
      outcomes: ['alerted'],
      checks: ['empty-group'],
      holds: ['trusted-caller'],
      moral: 'The group stays closed, and the alert says why.',
    },
  },
];
