import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLEAN, DESTROY, DUPLICATE, data, FAILING, MIXED, replayer } from '../guard/recorded-applies.js';
import { scratchFolder } from './log-files.js';
import { replayed, replayedByCommand, uninstalled, withoutRevokedRules } from './scene.js';

const SHAPES = [
  ['of today', (records) => records],
  ['that do not list the revoked rules', withoutRevokedRules],
];

describe.skipIf(!data).each(SHAPES)('recorded OpenTofu applies, in records %s', (_, shaped) => {
  it.each([[CLEAN], [['01-create', DESTROY]]])('%j cause no incident', async (steps) => {
    const { account, applyAll } = await replayer({ deploy: false });
    await applyAll(steps);
    expect(await replayed(account, {}, shaped)).toMatchObject({ incidents: [], unknown: [] });
  });

  it('show the duplicate and the conflict, and would have had the failed replace restored', async () => {
    const { account, applyAll } = await replayer({ deploy: false });
    await applyAll([...CLEAN, DUPLICATE, ...MIXED, FAILING], 120);
    expect(await replayed(account, {}, shaped)).toMatchObject({
      incidents: [
        { groupName: 'sep', checks: ['duplicate-peer'], result: 'alert' },
        { checks: ['ownership-conflict'], result: 'alert' },
        { groupName: 'sep', checks: expect.arrayContaining(['failed-replace']), result: 'restore', holds: [] },
      ],
      unknown: [],
    });
  });
});

it.skipIf(!data)(
  'takes every recorded CloudTrail event, and guesses nothing about a group that the listing lacks',
  async () => {
    const { account } = await uninstalled();
    const listing = join(scratchFolder(), 'groups.json');
    writeFileSync(listing, '{"SecurityGroups":[]}');
    const files = readdirSync(`${data}/cloudtrail`).map((name) => `${data}/cloudtrail/${name}`);
    expect(files.length).toBeGreaterThan(8);
    for (const file of files) {
      const { calls, passedOver, unknown, incidents } = await replayedByCommand(account, file, listing);
      const isOurs = !file.includes('unrelated');
      expect([calls, passedOver.otherCalls, incidents], file).toEqual([Number(isOurs), Number(!isOurs), []]);
      const changedAGroup = isOurs && !readFileSync(file, 'utf8').includes('errorCode');
      expect(unknown.length > 1, file).toBe(changedAGroup);
    }
  },
);
