import * as z from 'zod/mini';
import { alertSchema } from '../alerts/alert.js';
import { CHECK_IDS } from '../policy/finding.js';
import { SEVERITIES } from '../policy/severity.js';

// What a member sends to the hub: the `detail` of an event, by its `detail-type`.

/** A heartbeat counts the rest, so that it stays small in a storm. */
export const MOST_LISTED = 100;

/** ISO 8601. */
const time = z.iso.datetime();
const count = z.int().check(z.minimum(0));
const shortText = z.string().check(z.maxLength(300));

export const openIncidentSchema = z.object({
  incidentId: shortText,
  /** Null for trouble of the whole install. */
  groupId: z.nullable(shortText),
  groupName: z.optional(shortText),
  severity: z.enum(SEVERITIES),
  checks: z.array(z.enum(CHECK_IDS)).check(z.maxLength(CHECK_IDS.length)),
  /** What is wrong, where no check says. */
  note: z.optional(shortText),
});
export type OpenIncident = z.infer<typeof openIncidentSchema>;

export const conditionSchema = z.object({
  mode: z.enum(['restore', 'alert']),
  settingsVersion: shortText,
  open: z.array(openIncidentSchema).check(z.maxLength(MOST_LISTED)),
  openNotShown: count,
  /** Whether a trail logs. Null when the install could not find out. */
  logging: z.nullable(z.boolean()),
  /** False if nothing is subscribed to its topic, so that no alert is forwarded. */
  isHeard: z.boolean(),
  unreadable: count,
  pauses: count,
  quarantines: count,
});
/** A member's `status`, in short. */
export type Condition = z.infer<typeof conditionSchema>;

const heartbeatSchema = z.object({
  /** Taken before the status was read. */
  time,
  version: shortText,
  /** Absent if the status could not be read. */
  condition: z.optional(conditionSchema),
});
export type Heartbeat = z.infer<typeof heartbeatSchema>;

const alarmChangeSchema = z.object({
  time,
  /** Without the stack's name: `DeadLettersAlarm`. */
  name: z.string().check(z.regex(/^[A-Za-z]{1,60}$/)),
  isRaised: z.boolean(),
  /** A new alarm says once that all is well. That is news only where an earlier install left it raised. */
  isFirstAllClear: z.boolean(),
});
export type AlarmChange = z.infer<typeof alarmChangeSchema>;

/** An event that is put on a bus in another region has that bus's region in its envelope, so each detail gives its own. */
const from = { region: z.string() };

export const reportSchema = z.discriminatedUnion('detail-type', [
  z.object({ 'detail-type': z.literal('Alert'), detail: z.extend(alertSchema, { time }) }),
  z.object({ 'detail-type': z.literal('Alarm'), detail: z.extend(alarmChangeSchema, from) }),
  z.object({ 'detail-type': z.literal('Heartbeat'), detail: z.extend(heartbeatSchema, from) }),
]);
export type MemberReport = z.infer<typeof reportSchema>;

/** One install of the organization. */
export interface Member {
  account: string;
  region: string;
}
