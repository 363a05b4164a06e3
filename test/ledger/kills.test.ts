import { describe, expect, it } from 'vitest';
import { faults, postgres, WORKERS } from '../fresh-account.js';
import { database, RULES, storedLines } from './scene.js';

const failedDeploy = async ({ account, db }) => account.terraform.replace(db, [...RULES, RULES[0]]);

async function silentChange({ account, db }) {
  account.events.delays = () => [];
  await account.person.authorize(db, [postgres(WORKERS)]);
  await account.control({ action: 'sweep' });
}

const accept = ({ account, db }) => account.control({ action: 'accept', groupId: db.id }).catch(() => {});
const pause = ({ account }) => account.control({ action: 'pause' }).catch(() => {});

/** Who dies, during what, and the lines that must be there. An operator's request that died early did nothing. */
const CASES = [
  ['ledger', failedDeploy, ['alert', 'authorize', 'authorize', 'revoke']],
  ['guard', failedDeploy, ['alert', 'authorize', 'authorize', 'revoke']],
  ['ledger', silentChange, ['unexplained']],
  ['guard', silentChange, ['unexplained']],
  ['control', accept],
  ['control', pause],
].map(([who, happen, kinds]) => ({ who, what: happen.name, happen, kinds }));

describe.each(['killBefore', 'killAfter'])('%s at each call to AWS', (fault) => {
  it.each(CASES)('of the $who function, on $what, loses no entry and doubles none', async ({ who, happen, kinds }) => {
    let calls = 0;
    for (; ; calls++) {
      const scene = await database();
      const { account } = scene;
      const before = new Set(storedLines(account).map(({ id }) => id));
      const { hits } = account.intercept({ who }, faults[fault], { skip: calls });
      await happen(scene);
      await account.advance(1900);
      const [hit] = hits;
      const announced = [...new Set(account.alerts().map(({ incidentId }) => incidentId))].map(() => 'operator');
      const lines = storedLines(account).filter(({ id }) => !before.has(id));
      expect(lines.map(({ kind }) => kind).sort(), `call ${calls + 1}: ${hit?.action}`).toEqual(kinds ?? announced);
      await account.stop();
      if (!hit) break;
    }
    expect(calls).toBeGreaterThan(2);
  });
});
