import type { Payload } from '../payloads/request.js';
import { DIRECTIONS, inDirection, type Rule } from '../rules/rule.js';
import type { Alert } from './alert.js';

/**
 * A path, because the name on npm is not ours. Outside the project, `npx` fetches whatever has that name, and even
 * `npx --no --offline` runs it if it is in the npx cache.
 */
export const PROGRAM = 'node_modules/.bin/sg-guardrail';

/** A line of this many ids still fits in one Slack block. */
const IDS_PER_LINE = 100;
export const MAX_REVOKED_IDS = 1000;

const FUNCTION_ARN = /^arn:[a-z-]+:lambda:[a-z0-9-]+:\d{12}:function:[\w-]+$/;

type Id = string | null | undefined;

/** Which install a line of our command line is for. The lines of a hub's alert name the account. */
type Target = Pick<Alert, 'region' | 'viaHub'> & { account?: string };

/**
 * A field of a payload is the command line's flag of the same name, except that a group's or an incident's id is its
 * argument. One that is null or undefined lacks its id.
 */
export interface Order {
  action: Payload['action'];
  groupId?: Id;
  incidentId?: Id;
  snapshot?: Id;
  from?: Id;
  to?: Id;
  minutes?: number;
  keepExtra?: true;
  undo?: true;
  force?: true;
  dryRun?: true;
  digest?: true;
}

/** Means nothing to a shell, to JSON or to a URL, and cannot be taken for an option. */
export function isId(value: Id): value is string {
  return /^\w[\w-]{0,63}$/.test(value ?? '');
}

/** The alert is about the hub itself, or about several members. */
export function isOfHub({ viaHub, controlFunction }: Alert): boolean {
  return viaHub === true && controlFunction === undefined;
}

export function statusOrder({ groupId }: Alert): Order {
  return { action: 'status', ...(groupId && { groupId }) };
}

/** It checks nothing, so that a template can give it names that are known only at deploy time. */
export function invokeLine(region: string, controlFunction: string, order: Order): string {
  return `aws lambda invoke --region ${region} --function-name ${controlFunction} --cli-binary-format raw-in-base64-out --payload '${JSON.stringify(order)}' /dev/stdout`;
}

/** The restore that also adds what may have been closed on purpose, for our command line. */
export function forceLine(
  region: string,
  target: { incidentId: string } | { groupId: string },
  { undo, keepExtra }: { undo?: boolean; keepExtra?: boolean } = {},
): string | undefined {
  return orderLine(
    { region },
    {
      action: 'restore',
      ...target,
      ...(undo && { undo }),
      force: true,
      ...(keepExtra && { keepExtra }),
    },
  )[0];
}

// Each function below gives a list of shell lines, and an empty one if an id is absent or is not an id.

/** The same order twice: for the AWS CLI and for ours. */
export function controlLines(alert: Alert, order: Order): string[] {
  if (isOfHub(alert)) return order.action === 'status' ? overviewLine(alert.region) : [];
  return [...awsLine(alert, order), ...orderLine(alert, order)];
}

function overviewLine(hubRegion: string): string[] {
  return cliLine({ region: hubRegion }, ['status'], { org: true });
}

export function orderLine(target: Target, order: Order): string[] {
  const { action, groupId, incidentId, ...flags } = order;
  const hasTarget = 'groupId' in order || 'incidentId' in order;
  return cliLine(target, hasTarget ? [action, incidentId ?? groupId] : [action], flags);
}

export function awsLine({ region, controlFunction = '' }: Alert, order: Order): string[] {
  const isFunction = FUNCTION_ARN.test(controlFunction) || isId(controlFunction);
  if (!isId(region) || !isFunction || !Object.values(order).every(isSafe)) return [];
  return [invokeLine(region, controlFunction, order)];
}

/** A flag that is `true` takes no value. */
export function cliLine(target: Target, words: Id[], flags: Record<string, Id | number | true> = {}): string[] {
  const { viaHub, account, region } = target;
  const options = Object.entries({ ...flags, ...(viaHub && { account }), region } as typeof flags);
  if (!words.every(isId) || !options.every(([, value]) => isSafe(value))) return [];
  const given = options.map(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    return value === true ? flag : `${flag} ${value}`;
  });
  return [[PROGRAM, ...words, ...given].join(' ')];
}

export function revokeLines({ region, groupId }: Alert, rules: readonly Rule[]): string[] {
  if (!isId(region) || !isId(groupId)) return [];
  return DIRECTIONS.flatMap((direction) => {
    const ids = [...new Set(inDirection(rules.slice(0, MAX_REVOKED_IDS), direction).map(({ id }) => id))].filter(isId);
    return Array.from({ length: Math.ceil(ids.length / IDS_PER_LINE) }, (_, line) => {
      const some = ids.slice(line * IDS_PER_LINE, (line + 1) * IDS_PER_LINE).join(' ');
      return `aws ec2 revoke-security-group-${direction} --region ${region} --group-id ${groupId} --security-group-rule-ids ${some}`;
    });
  });
}

function isSafe(value: Id | number | true): boolean {
  return value === true || typeof value === 'number' || isId(value);
}
