import * as z from 'zod';
import { parseRange } from '../rules/cidr.js';
import { GROUP_ID } from '../rules/group.js';
import { DIRECTIONS } from '../rules/rule.js';
import { canMatchCaller } from './caller-pattern.js';
import type { Match, Where } from './match.js';
import { accountId, BUCKET_NAME, organizationSchema, regionName } from './organization.js';
import { SEVERITIES } from './severity.js';

// The functions import only this file's types: settings are validated once, at synth time.

const action = z.enum(['restore', 'alert', 'off']).describe('What a new finding of this check leads to.');
const alertOnly = z.enum(['alert', 'off']).describe('This check has nothing to restore.');
const severity = z
  .enum(SEVERITIES)
  .describe('Replaces the severity that a finding of this check would have.')
  .optional();
const mode = z.enum(['restore', 'alert']);
const whole = (least: number, most: number): z.ZodNumber => z.number().int().min(least).max(most);
const range = (kind: 'ipv4' | 'ipv6', example: string): z.ZodString =>
  z.string().refine((text) => parseRange(text)?.kind === kind, `must be a range such as ${example}`);

/** Text of a given form, or a CDK token, whose text nobody knows before the deploy. */
const formed = (form: RegExp, message: string): z.ZodString =>
  z
    .string()
    .refine((text) => form.test(text) || isToken(text), message)
    .meta({ pattern: form.source });

const isToken = (text: string): boolean => /\$\{Token\[/.test(text);

const checkOptions = z.strictObject({
  'empty-group': z.strictObject({ action, severity }),
  'failed-replace': z.strictObject({ action, severity }),
  'failed-swap': z.strictObject({ action, severity }),
  'rule-removed': z.strictObject({
    action,
    severity,
    by: z.enum(['others', 'anyone']).describe("anyone: also when the deploy of the rule's owner removes it."),
  }),
  'lost-rules': z.strictObject({
    action,
    severity,
    minRules: whole(1, 1000).describe('At least this many rules of a direction must be gone.'),
    minPercent: whole(0, 100).describe('At least this share of the rules of a direction must be gone.'),
  }),
  'duplicate-peer': z.strictObject({ action, severity }),
  'ipv6-twin': z.strictObject({
    action,
    severity,
    when: z.enum(['dual-stack', 'always']).describe('dual-stack: only in a VPC that has an IPv6 range.'),
    directions: z.array(z.enum(DIRECTIONS)),
    pairs: z
      .record(range('ipv4', '198.51.100.0/24'), range('ipv6', '2001:db8::/48'))
      .describe('IPv4 ranges and their IPv6 twins, besides 0.0.0.0/0 and ::/0.'),
  }),
  'ignored-ports': z.strictObject({ action: alertOnly, severity }),
  'ownership-conflict': z.strictObject({ action: alertOnly, severity }),
  'open-to-world': z.strictObject({
    action,
    severity,
    sensitivePorts: z.array(whole(0, 65535)).describe('Replaces the default list.'),
  }),
  'quarantine-broken': z.strictObject({ action: alertOnly, severity }),
});
export type CheckOptions = z.infer<typeof checkOptions>;

export type CheckChanges = { [Id in keyof CheckOptions]?: Partial<CheckOptions[Id]> };

const checkChanges = z.strictObject(
  Object.fromEntries(Object.entries(checkOptions.shape).map(([id, options]) => [id, options.partial().optional()])),
  { error: (issue) => (issue.code === 'unrecognized_keys' ? 'is not a check' : undefined) },
) as z.ZodType<CheckChanges, CheckChanges>;

/** Read as not given, an empty list would widen its override or route to every group that the other keys match. */
function matchOf(owner: 'override' | 'route'): z.ZodType<Match, Match> {
  const empty = `must not be empty. If no group is left in it, remove the whole ${owner}`;
  const someOf = (entry: z.ZodString): z.ZodArray<z.ZodString> => z.array(entry).min(1, empty);
  return z
    .strictObject({
      accounts: someOf(accountId).optional(),
      regions: someOf(regionName).optional(),
      groupIds: someOf(formed(GROUP_ID, 'must be a group id such as sg-0123456789abcdef0')).optional(),
      names: someOf(z.string().min(1)).describe('Group names, with * as a wildcard.').optional(),
      vpcIds: someOf(formed(/^vpc-[0-9a-f]+$/, 'must be a VPC id such as vpc-0123abcd')).optional(),
      tags: z
        .record(z.string(), z.string())
        .refine((tags) => Object.keys(tags).length > 0, empty)
        .meta({ minProperties: 1 })
        .optional(),
    })
    .refine(
      (match) => Object.values(match).some((given) => given !== undefined),
      `must give groupIds, names, vpcIds, tags, accounts or regions. To match every group, ${owner === 'route' ? 'leave match out' : 'write names: ["*"]'}`,
    )
    .describe('All that are given must match.');
}

const override = z.strictObject({
  match: matchOf('override'),
  merge: z.boolean().describe('Lay it over the earlier overrides that match, instead of replacing them.').optional(),
  mode: mode.optional(),
  checks: checkChanges.optional(),
  restoreAfterDeploys: z.boolean().optional(),
  ignore: z.boolean().describe('Keep snapshots of these groups, but never check them.').optional(),
  reason: z.string().min(1).describe('Why these groups are an exception.'),
  until: z.iso
    .date('must be a date such as 2027-03-31')
    .describe('The last day (UTC) on which the override applies.')
    .optional(),
});
export type Override = z.infer<typeof override>;

/** A secret that is pasted here would end up in the template, so whatever looks like one is refused. */
const secretName = (notTheSecret: string, secret: string): z.ZodOptional<z.ZodString> =>
  formed(
    new RegExp(`^(?!${notTheSecret})[\\w/+=.@-]{1,512}$`),
    `must be the name of a Secrets Manager secret, not its ARN or the ${secret} itself`,
  )
    .describe(`The name of a Secrets Manager secret that holds the ${secret}.`)
    .optional();

/** A PagerDuty key has 32 characters, in one letter case. */
const ROUTING_KEY = '(?=.*\\d)([a-z0-9]{32}|[A-Z0-9]{32})$';

const secrets = {
  slackWebhookSecret: secretName(`.*hooks\\.slack|.*T[A-Z0-9]{8,}\\/B[A-Z0-9]{8,}\\/|${ROUTING_KEY}`, 'webhook URL'),
  teamsWebhookSecret: secretName(
    `.*(\\.office\\.com|\\.azure\\.com|\\.powerplatform\\.com|sig=)|${ROUTING_KEY}`,
    'workflow URL',
  ),
  pagerDutySecret: secretName(`.*[0-9a-f]{32}|${ROUTING_KEY}`, 'routing key'),
};

const route = z
  .strictObject({
    match: matchOf('route').optional(),
    minSeverity: z.enum(SEVERITIES).describe('The route gets no alert below this. By default it gets all.').optional(),
    ...secrets,
  })
  .refine(
    (given) => Object.keys(secrets).some((key) => given[key as keyof typeof secrets] !== undefined),
    'must give slackWebhookSecret, teamsWebhookSecret or pagerDutySecret',
  );
export type Route = z.infer<typeof route>;

/** Every alert costs each of their channels a read of the bucket, and the function's role names each secret. */
const MAX_ROUTES = 50;

const email = formed(/^[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+$/, 'must be one e-mail address');

const trustedCaller = z
  .string()
  .refine(
    (text) => isToken(text) || canMatchCaller(text),
    'must be the ARN of an IAM role or user, such as arn:aws:iam::123456789012:role/responder-*',
  );

/** It goes into a policy's condition, which compares the whole ARN, path included. */
const maintainer = formed(
  /^arn:aws[a-z-]*:iam::(\d{12}|\*):(role|user)\/[\w+=,.@/*-]+$/,
  'must be the ARN of an IAM role or user, with its path, such as arn:aws:iam::123456789012:role/platform-admin',
);

/** What users write: `guardrail.yaml`, or the construct's props. */
export const settingsSchema = z
  .strictObject({
    mode: mode.default('restore').describe('With alert, the guard function has no right to change a group.'),
    email: z
      .union([email, z.array(email)])
      .default([])
      .describe('One address or several.'),
    ...secrets,
    securityHub: z.boolean().default(false).describe('Keep a finding in Security Hub for each open incident.'),
    routes: z.array(route).max(MAX_ROUTES).default([]).describe('Further channels, for some groups or severities.'),
    createTrail: z.boolean().default(false).describe('For an account that has no trail.'),
    dashboard: z
      .boolean()
      .describe(
        'A CloudWatch dashboard, on by default. Beyond the first three, each costs $3 a month. An organization has none.',
      )
      .optional(),
    existingBucket: formed(BUCKET_NAME, 'must be the name of a bucket')
      .describe('The retained bucket of an earlier install.')
      .optional(),
    settleSeconds: whole(1, 300).default(30).describe('A group is judged after this long without a call or a change.'),
    deploySettleSeconds: whole(1, 300).default(60).describe("The same, after a deploy tool's call."),
    probationSeconds: whole(1, 86400).default(300).describe('How long a missing rule stays in the known good.'),
    sweepMinutes: whole(1, 1440).default(15).describe('How often every group is compared with its record.'),
    maxRestoresPerHour: whole(0, 2500).default(20).describe('How many groups may be restored within an hour.'),
    maxAlertsPerMinute: whole(0, 600)
      .describe('Further alerts share a digest. 0 is no limit. By default 8 with email or a channel, otherwise 0.')
      .optional(),
    restoreAfterDeploys: z.boolean().default(false).describe('Also restore rules that a deploy tool just removed.'),
    rulesPerGroup: whole(1, 1000).default(60).describe("The account's quota of rules in one direction, for `check`."),
    historyDays: whole(1, 36500)
      .default(400)
      .describe('How long snapshots, alerts and the ledger are kept. The known good never expires.'),
    incidentDays: whole(1, 365)
      .default(7)
      .describe('An incident that is neither fixed nor accepted expires after this long.'),
    trustedCallers: z
      .array(trustedCaller)
      .default([])
      .describe('Roles and users whose changes always stand: ARNs, with * as a wildcard.'),
    maintainers: z
      .array(maintainer)
      .default([])
      .describe('Roles that may also write to the bucket, the queues and the topic: ARNs, with * as a wildcard.'),
    organization: organizationSchema.describe('Install in every account of these units, with one hub.').optional(),
    checks: checkChanges.default({}),
    overrides: z
      .array(override)
      .default([])
      .describe('Exceptions for some groups. The last match wins, unless it has merge.'),
  })
  .check(({ value, issues }) => {
    const restoring = value.overrides.findIndex((each) => each.mode === 'restore');
    for (const [index, unit] of value.organization?.units.entries() ?? []) {
      if (unit.mode !== 'alert' || restoring < 0) continue;
      const message = `must not be alert while overrides[${restoring}] has mode: restore, since the guard there has no right to change a group`;
      issues.push({ code: 'custom', path: ['organization', 'units', index, 'mode'], message, input: unit.mode });
    }
    for (const [index, override] of value.overrides.entries()) {
      if (value.mode !== 'alert' || override.mode !== 'restore') continue;
      const message =
        'must not be restore under an account-wide mode: alert, where the guard has no right to change a group. ' +
        'Set mode: restore, and override the other groups to alert';
      issues.push({ code: 'custom', path: ['overrides', index, 'mode'], message, input: override.mode });
    }
  });

export type SettingsInput = z.input<typeof settingsSchema>;

/** Validated, with only the checks' options that the user gave. */
export type GivenSettings = z.output<typeof settingsSchema>;

/** Validated settings with every default filled in. */
export interface Settings extends Omit<GivenSettings, 'email' | 'checks'> {
  email: string[];
  checks: CheckOptions;
  dashboard: boolean;
  maxAlertsPerMinute: number;
  /**
   * A person's accident and a responder's lock-down are the same calls. Only someone who has named the responders, or
   * has set `empty-group`'s action to `restore`, has said which of the two a wipe is.
   */
  undoesWipes: boolean;
  /** Where they are applied, for the overrides that match by account or region. */
  home?: Where;
}
