import { expect } from 'vitest';
import { readFiles } from '../../cli/replay/read/files.js';
import { replay } from '../../core/replay/replay.js';
import { cli } from '../cli/shell.js';
import { APP, freshAccount, OFFICE, postgres, VPN } from '../fresh-account.js';
import { settingsOf } from '../policy/settings.js';
import { logFiles } from './log-files.js';

export const RULES = [postgres(OFFICE), postgres(VPN), postgres(APP)];

/** An account with nothing installed, and a database's group that is older than its logs. */
export async function uninstalled() {
  const account = await freshAccount({ deploy: false, startAt: Date.parse('2026-12-01T10:00:00Z') });
  const db = account.seed({ name: 'orders-db', ingress: RULES });
  const failDeploy = (group = db) => account.terraform.replace(group, [...group.ingress(), group.ingress()[0]]);
  return { account, db, failDeploy };
}

/** Lets the last change settle, and replays all that the account's user could download. */
export async function replayed(account, settings = {}, shaped = (records) => records) {
  await account.advance(1200);
  const { folder } = logFiles(account, shaped(account.cloudtrail.records));
  return replay(await readFiles([folder], {}, { progress() {} }), settingsOf(settings));
}

export async function replayedByCommand(account, ...args) {
  const { code, out, err } = await cli(account, ['replay', '--json', ...args]);
  expect(code, err).toBe(0);
  return JSON.parse(out);
}

/** Older records do not list the rules that a Revoke took. */
export const withoutRevokedRules = (records) =>
  records.map((record) => {
    const { revokedSecurityGroupRuleSet: _rules, ...responseElements } = record.responseElements ?? {};
    return record.responseElements ? { ...record, responseElements } : record;
  });

export const verdicts = ({ incidents }) =>
  incidents.map(({ result, checks, holds }) => [result, checks[0], ...holds].join(' '));

/** Lets the last change settle, and gives what the command prints and the page that it writes. */
export async function shown(account, ...args) {
  await account.advance(1200);
  const { folder } = logFiles(account);
  const [text, page] = [
    await cli(account, ['replay', folder, ...args]),
    await cli(account, ['replay', folder, '--format', 'html', ...args]),
  ];
  expect([text.code, page.code], text.err).toEqual([0, 0]);
  return { text: text.out, page: page.out };
}
