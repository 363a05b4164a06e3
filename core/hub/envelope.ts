import { plainText } from '../alerts/plain-text.js';
import { ACCOUNT_ID, REGION_NAME } from '../policy/match.js';
import { GROUP_ID } from '../rules/group.js';
import { MINUTE } from '../time.js';
import { type Member, type MemberReport, reportSchema } from './messages.js';

// A message of the hub's queue. Whoever controls one member controls all of its events but the envelope's `account`.

/** A message from the future would outrank every later one. */
const CLOCK_ERROR = 5 * MINUTE;

export type HubMessage =
  | { kind: 'report'; member: Member; report: MemberReport }
  /** The hub's own reminder to send what waits. An event cannot pass for it, since a sender writes only the detail. */
  | { kind: 'reminder' }
  | { kind: 'malformed'; why: string };

export function readHubMessage(body: string, now: number): HubMessage {
  const malformed = (why: string): HubMessage => ({ kind: 'malformed', why });
  let event: { type?: unknown; account?: unknown } | null;
  try {
    // No text can start a line of its own, or be indented like a command.
    event = JSON.parse(body, (_key, value) => (typeof value === 'string' ? plainText(value).trim() : value));
  } catch {
    return malformed('It is not JSON, or is nested too deeply.');
  }
  if (event?.type === 'breaker-digest') return { kind: 'reminder' };
  const account = event?.account;
  if (typeof account !== 'string' || !ACCOUNT_ID.test(account)) return malformed('It is no event of an account.');

  const { data: report, error } = reportSchema.safeParse(event);
  const wrong = (what: string): HubMessage => malformed(`The event of account ${account} ${what}.`);
  if (!report) return wrong(`is wrong at ${error.issues[0]?.path.join('.')}`);
  const { region, time } = report.detail;
  if (!REGION_NAME.test(region) || region.length > 30) return wrong('names no region');
  if (timesIn(report).some((each) => !(Date.parse(each ?? time) <= now + CLOCK_ERROR)))
    return wrong('is from the future');
  if (!groupIdsIn(report).every((id) => id === null || GROUP_ID.test(id))) return wrong('has a wrong group id');
  return { kind: 'report', member: { account, region }, report };
}

function timesIn({ detail }: MemberReport): (string | undefined)[] {
  return [detail, ...(('digest' in detail && detail.digest?.groups) || [])].map(({ time }) => time);
}

function groupIdsIn({ detail }: MemberReport): (string | null)[] {
  const about = 'groupId' in detail ? [detail, ...(detail.digest?.groups ?? [])] : [];
  const open = ('condition' in detail && detail.condition?.open) || [];
  return [...about, ...open].map(({ groupId }) => groupId);
}
