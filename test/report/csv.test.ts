import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { reportCsv as parts } from '../../cli/report/csv.js';
import { ALICE, at, change, DEPLOY, group, offices, report, reportFilledWith, sampleReport, tcp } from './sample.js';

const reportCsv = (given) => [...parts(given)].join('');
const read = (given) => parse(reportCsv(given), { columns: true, record_delimiter: '\r\n' });
const rowsOf = (...changes) => read(report([group('sg-1', 'db', { changes })]));

it('has a row for each rule, oldest first over all groups', () => {
  const rows = read(sampleReport());
  const times = rows.map(({ time }) => time);
  expect(rows).toHaveLength(134);
  expect(times).toEqual(times.toSorted());
  expect(rows[0]).toMatchObject({
    ...{ time: at(12.4), account: '111122223333', group_name: 'orders-db', kind: 'revoke', effect: 'removed' },
    ...{ direction: 'ingress', protocol: 'tcp', from_port: '5432', to_port: '5432', peer: '10.0.0.0/16' },
    ...{ caller: DEPLOY.arn, tool: 'Terraform', user_agent: DEPLOY.userAgent, source_address: DEPLOY.sourceIp },
    ...{ came_back: 'yes', came_back_seconds: '4', came_back_by: DEPLOY.session },
  });
});

it('has only its header when nothing changed', () => {
  expect(reportCsv(report([]))).toMatch(/^time,account,[a-z_,]+,entry_id\r\n$/);
});

it('gives a change without rules one row, and marks an operator as stated', () => {
  expect(
    rowsOf(change('operator', at(1), { caller: ALICE, action: 'pause', reason: 'a "move", today' })),
  ).toMatchObject([{ effect: '', action: 'pause', reason: 'a "move", today', caller_basis: 'as stated' }]);
});

it('says for how long a rule was open to the internet', () => {
  expect(read(sampleReport()).filter((row) => row.open_to_internet)).toMatchObject([
    { peer: '0.0.0.0/0', open_to_internet: 'yes', open_seconds: '250' },
  ]);
});

it('gives each rule its own return, and guesses none', () => {
  const [early, late, unseen, gone] = offices(4);
  const cameBack = [4, 9, 20].map((seconds) => ({ time: at(1, seconds), seconds, caller: ALICE, rules: 1 }));
  cameBack[1].byGuardrail = true;
  const rows = rowsOf(
    change('revoke', at(1), { removed: [early, late, unseen, gone], cameBack, stillGone: [gone] }),
    change('authorize', at(1, 4), { added: [early] }),
    change('authorize', at(1, 9), { added: [late] }),
  );
  expect(rows.slice(0, 4).map((row) => [row.came_back, row.came_back_seconds, row.came_back_by])).toEqual([
    ['yes', '4', ALICE.arn],
    ['yes', '9', 'guardrail'],
    ['yes', '', ''],
    ['no', '', ''],
  ]);
});

it('does not call a rule gone when later changes were not read', () => {
  expect(rowsOf(change('revoke', at(1), { removed: offices(1), followedUntil: at(2) }))).toMatchObject([
    { came_back: 'unknown', followed_until: at(2) },
  ]);
});

it('has a row for a rule that was named by id, which a failed call only requested', () => {
  const byId = (fields) => change('revoke', at(1), { ruleIds: ['sgr-1'], ...fields });
  expect(rowsOf(byId(), byId({ error: 'UnauthorizedOperation' }))).toMatchObject([
    { effect: 'removed', rule_id: 'sgr-1' },
    { effect: 'requested', rule_id: 'sgr-1', error: 'UnauthorizedOperation' },
  ]);
});

it('writes -1 as all, and keeps port 0 and ranges as numbers', () => {
  const added = [
    ['-1', -1, -1],
    ['icmp', 8, -1],
    ['tcp', 0, 10],
  ].map(([protocol, fromPort, toPort]) => ({ ...tcp(0, '10.0.0.0/8'), protocol, fromPort, toPort }));
  expect(rowsOf(change('authorize', at(1), { added }))).toMatchObject([
    { protocol: 'all', from_port: 'all', to_port: 'all' },
    { protocol: 'icmp', from_port: '', icmp_type: '8', icmp_code: 'all' },
    { protocol: 'tcp', from_port: '0', to_port: '10' },
  ]);
});

it.each([
  '=1+1',
  '+1+1',
  '-1+1',
  '@SUM(1)',
  '\t=1+1',
  '\r\n=1+1',
  '  =1+1',
  '\uff1d1+1',
  'a;=1+1',
  'a;"=1+1',
  '",=1+1',
])('makes no formula of %j in any column, at commas or at semicolons', (text) => {
  const rows = read(reportFilledWith(text));
  const cells = rows.flatMap(Object.values).flatMap((cell) => cell.split(';'));
  expect(cells.filter((cell) => /^\s*"*[-=+@\uff1d]/.test(cell))).toEqual([]);
  expect(rows[0].description).toMatch(/1\+1|SUM/);
});

it('keeps a row on one line, without marks that reorder it', () => {
  expect(read(reportFilledWith('é\nb\u202ec'))[0].reason).toBe('é b\ufffdc');
});
