import { expect, it } from 'vitest';
import { EXIT } from '../../cli/failure.js';
import { readReport } from '../../cli/report/read.js';
import { at, change, offices } from './sample.js';

/** A ledger without an end, each of whose pages has these entries. */
function endlessLedger(entries) {
  let pagesRead = 0;
  const control = async () => ({ entries, exposures: [], unreadable: [], nextToken: `${++pagesRead}` });
  const reading = readReport({ control, terminal: { progress() {} } }, { since: at(0) }, undefined);
  return { reading, pagesRead: () => pagesRead };
}

const RULES = Array(500).fill(offices(1)[0]);

it.each([
  ['calls that name no rule', Array(80_000).fill(change('create', at(1))), '400,000 entries'],
  ['removed rules', Array(1000).fill(change('revoke', at(1), { removed: RULES })), '2,500,000 rules'],
  ["failed calls' rules", Array(1000).fill(change('authorize', at(1), { requested: RULES })), '2,500,000 rules'],
  ["alerts' lost rules", Array(1000).fill(change('alert', at(1), { alert: { lost: RULES } })), '2,500,000 rules'],
])('a report is refused at the first page past its limit, in %s', async (_what, entries, limit) => {
  const { reading, pagesRead } = endlessLedger(entries);
  await expect(reading).rejects.toMatchObject({
    exitCode: EXIT.badInput,
    message: expect.stringContaining(`more than the limit of ${limit}. Name a group`),
  });
  expect(pagesRead()).toBe(6);
});
