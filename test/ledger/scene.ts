import { readFileSync } from 'node:fs';
import { ruleText } from '../../core/rules/rule-text.js';
import { APP, freshAccount, OFFICE, postgres, VPN } from '../fresh-account.js';

export const RULES = [postgres(OFFICE, { description: 'office' }), postgres(VPN), postgres(APP)];
export const START = '2026-12-01T10:00:00.000Z';

/** A database's group that is known good. `since` is a time after its making. */
export async function database(settings = {}) {
  const account = await freshAccount({ settings, startAt: Date.parse(START) });
  const db = await account.group({ name: 'orders-db', tags: { team: 'orders' }, ingress: RULES });
  account.forget();
  const now = () => new Date(account.clock.now()).toISOString();
  const since = new Date(account.clock.now() - 1000).toISOString();
  const ask = (fields = {}) => account.control({ action: 'changes', since, ...fields });
  /** Oldest first. */
  const changes = async (fields = {}) => (await ask(fields)).changes.toReversed();
  return { account, db, since, now, ask, changes };
}

export const ledgerKeys = (account) => [...account.bucket.keys()].filter((key) => key.startsWith('ledger/')).sort();

/** As Athena would read them. */
export const storedLines = (account) =>
  ledgerKeys(account).flatMap((key) => account.bucket.get(key).trimEnd().split('\n').map(JSON.parse));

export const eventIds = (account) => account.events.log.flatMap(({ detail }) => detail.eventID ?? []);

export const texts = (rules) => rules.map(ruleText).sort();

/** The variables of someone who has only the policy from the docs. */
export function auditor(account) {
  const policy = JSON.parse(readFileSync('docs/examples/reader-policy.json', 'utf8')).Statement;
  return { env: account.environment({ who: 'auditor', name: 'auditor', policy }) };
}
