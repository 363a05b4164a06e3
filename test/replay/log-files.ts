import { mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { groupBy } from '../../core/group-by.js';
import { MINUTE } from '../../core/time.js';
import { writeLogFile } from '../../sandbox/log-file.js';
import type { Account } from '../fresh-account.js';

const DELIVERY = 5 * MINUTE;

/** A folder that is removed when the current test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'replay-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Writes what a user would download now: the account's records as a trail's log files, and its listings as the AWS CLI
 * prints them, dated by the account's clock. `folder` holds them all.
 */
export function logFiles(account: Account, records = account.cloudtrail.records) {
  const folder = scratchFolder();
  const deliveries = groupBy(records, ({ eventTime }) => Math.ceil(Date.parse(eventTime) / DELIVERY) * DELIVERY);
  // The records of a log file are in no order.
  const files = Array.from(deliveries, ([at, some]) =>
    writeLogFile(folder, at, some.map((record) => JSON.stringify(record)).reverse()),
  );
  const listing = (name: string, action: string): string => {
    const path = join(folder, `${name}.json`);
    const describe = account.ec2.actions[action] as (input: object) => object;
    writeFileSync(path, `${JSON.stringify(describe({}), null, 4)}\n`);
    utimesSync(path, new Date(account.clock.now()), new Date(account.clock.now()));
    return path;
  };
  return {
    folder,
    logs: join(folder, 'AWSLogs'),
    files,
    groups: listing('groups', 'DescribeSecurityGroups'),
    rules: listing('rules', 'DescribeSecurityGroupRules'),
    interfaces: listing('interfaces', 'DescribeNetworkInterfaces'),
    vpcs: listing('vpcs', 'DescribeVpcs'),
  };
}
