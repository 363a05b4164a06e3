import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { otherRecord } from '../../bench/logs/other-records.js';
import { EXIT } from '../../cli/failure.js';
import { type FileOptions, readFiles } from '../../cli/replay/read/files.js';
import { logRecordOf } from '../../cli/replay/read/records.js';
import { skimLogFile } from '../../cli/replay/read/skim.js';
import { HOUR } from '../../core/time.js';
import { ACCOUNT, DEFAULT_VPC, DUAL_STACK_VPC, freshAccount, OFFICE, postgres, REGION, VPN } from '../fresh-account.js';
import { logFiles, scratchFolder } from './log-files.js';

const START = Date.UTC(2026, 5, 1);
const OTHER_ACCOUNT = '444455556666';

const read = (paths: string[], options: FileOptions = {}) => readFiles(paths, options, { progress: () => {} });
const other = (at = START, fields = {}) => ({ ...JSON.parse(otherRecord(0, at)), ...fields });
const zipped = (Records: unknown[]) => gzipSync(JSON.stringify({ Records }));
const lookedUp = (records) => ({
  Events: records.map((record) => ({ EventName: record.eventName, CloudTrailEvent: JSON.stringify(record) })),
});

function file(content: unknown, name = 'input.json', folder = scratchFolder()): string {
  const path = join(folder, name);
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}

function edited(path: string, from: string, to: string): string {
  return file(readFileSync(path, 'utf8').replaceAll(from, to));
}

async function refusal(paths: string[], options?: FileOptions): Promise<string> {
  const failure = await read(paths, options).catch((error) => error);
  expect(failure).toMatchObject({ name: 'Failure', exitCode: EXIT.badInput });
  return failure.message;
}

/** A Revoke at the start, and an Authorize an hour later. */
async function twoCalls() {
  const account = await freshAccount({ deploy: false, startAt: START });
  const db = account.seed({ ingress: [postgres(OFFICE)] });
  account.seed({ inUse: false });
  await account.terraform.wipe(db);
  await account.advance(3600);
  await account.terraform.authorize(db, [postgres(VPN)]);
  const { records } = account.cloudtrail;
  return { account, db, records, revoke: records[0], ...logFiles(account) };
}

describe('the logs', () => {
  it('are found below a folder, and cover the time from their first record to their last', async () => {
    const { account, db, groups, logs } = await twoCalls();
    const progress = vi.fn();
    expect(await readFiles([groups, logs], {}, { progress })).toMatchObject({
      account: ACCOUNT,
      region: REGION,
      calls: [
        { group: { id: db.id }, call: { kind: 'revoke', at: START } },
        { group: { id: db.id }, call: { kind: 'authorize' } },
      ],
      since: START,
      until: START + HOUR,
      listedAt: expect.closeTo(account.clock.now(), -1),
      inUse: undefined,
      warnings: [],
    });
    expect(progress).toHaveBeenCalledWith('Reading the logs', '1 of 3 files');
  });

  const event = (detail) => ({ 'detail-type': 'AWS API Call via CloudTrail', account: ACCOUNT, detail });
  it.each([
    ['an unzipped log file', (Records) => ({ Records })],
    ["the console's download with a BOM and CRLF", (Records) => `\ufeff${JSON.stringify({ Records }, null, '\r\n')}`],
    ['lookup-events output', lookedUp],
    ['a list of records', (records) => records],
    ['events, one to a line', (records) => records.map((record) => JSON.stringify(event(record))).join('\n')],
    ['a gzip file under any name', zipped],
  ])('give the same calls as %s', async (_what, write) => {
    const { records, groups, logs } = await twoCalls();
    const past = await read([file(write([...records, other()]), 'EVENTS.JSON'), groups]);
    expect(past).toMatchObject({ calls: (await read([logs, groups])).calls, warnings: [] });
  });

  it('may lie among digests, stray files and a link that leads in a circle', async () => {
    const { folder, logs } = await twoCalls();
    const before = await read([folder]);
    mkdirSync(join(logs, 'CloudTrail-Digest'));
    const digest = file(gzipSync('{"digestStartTime":"2026-01-01T00:00:00Z"}'), 'CloudTrail-Digest/d.json.gz', logs);
    for (const name of ['.DS_Store', '._a.json.gz', 'Thumbs.db', 'all.tar.gz']) file(Buffer.from([0xff]), name, logs);
    file('# Notes', 'README.md', logs);
    file({ name: 'tool' }, 'package.json', logs);
    symlinkSync(folder, join(logs, 'up'));
    const strays = ['README.md', 'Thumbs.db', 'all.tar.gz', 'package.json'].map((name) => join(logs, name));
    const warnings = [expect.stringContaining(`Passed over 4 files in no known format: ${strays.join(', ')}.`)];
    expect(await read([folder, digest, logs])).toEqual({ ...before, warnings });
  });

  it('are read once, however often they are named and found', async () => {
    const { folder, logs, groups } = await twoCalls();
    const [name] = readdirSync(logs, { recursive: true }).filter((each) => each.endsWith('.gz'));
    const one = join(logs, name);
    expect(await read([one, folder, `${logs}/./${name}`, logs, groups])).toEqual(await read([folder]));
  });

  it('count what is passed over, and the records of a global service force no choice', async () => {
    const { records, groups } = await twoCalls();
    const ours = records.map((record) => ({ ...record, awsRegion: 'eu-west-1' }));
    const logs = zipped([
      ...ours,
      ours[0],
      other(START - HOUR, { awsRegion: 'eu-west-1' }),
      other(0),
      other(0),
      other(0, { recipientAccountId: OTHER_ACCOUNT }),
    ]);
    expect(await read([file(logs), edited(groups, REGION, 'eu-west-1')])).toMatchObject({
      region: 'eu-west-1',
      calls: { length: 2 },
      since: START - HOUR,
      passedOver: { otherCalls: 1, otherRegions: 2, otherAccounts: 1, repeats: 1 },
    });
  });

  it('are all read under --since, and reported from then only if that is later', async () => {
    const { folder } = await twoCalls();
    expect(await read([folder], { since: START + 1 })).toMatchObject({
      since: START,
      reportedSince: START + 1,
      calls: { length: 2 },
    });
    expect(await read([folder], { since: 0, listedAt: 7 })).toMatchObject({ reportedSince: START, listedAt: 7 });
    expect(await refusal([folder], { logsUntil: START })).toContain('--logs-until is before the last record');
    expect(await refusal([folder], { since: START + 2 * HOUR })).toContain('--since is after the last record');
  });

  it('are read on after a malformed call, of which the first ten are named', async () => {
    const { records, revoke, groups } = await twoCalls();
    const path = file(zipped([...records, ...Array(12).fill({ ...revoke, eventID: 7 })]));
    const { calls, warnings } = await read([path, groups]);
    expect([calls.length, warnings.length]).toEqual([2, 11]);
    expect(warnings[0]).toMatch(new RegExp(`^Record 3 of ${path} .* eventID must be`));
    expect(warnings[10]).toBe('2 more records could not be read.');
  });

  it('are called out if they seem to be filtered, or to be one page', async () => {
    const { revoke, groups } = await twoCalls();
    const { warnings } = await read([file({ ...lookedUp([revoke]), NextToken: 'a' }), groups]);
    expect(warnings).toEqual([expect.stringContaining('is one page'), expect.stringContaining('no Authorize at all')]);
  });
});

describe('skimming a log file', () => {
  const nested = (depth: number) => (depth === 0 ? 1 : { a: nested(depth - 1) });

  it('agrees with parsing it, whatever a request holds', async () => {
    const { records, revoke } = await twoCalls();
    const requests = [
      { Records: [other(0), { ...revoke, recipientAccountId: OTHER_ACCOUNT }] },
      { text: `\\"}},${JSON.stringify(revoke)}\\`, name: 'Zürich {' },
    ];
    const Records = [
      ...requests.map((requestParameters) => other(START, { requestParameters })),
      ...records,
      { ...revoke, userAgent: 'Zürich 東京 🙂' },
    ];
    expect(skimLogFile(Buffer.from(`${JSON.stringify({ Records })}\n`))).toEqual(Records.map(logRecordOf));
  });

  it('leaves every file that is cut short to the parser', () => {
    const bytes = Buffer.from(JSON.stringify({ Records: [other(), other()] }));
    expect(skimLogFile(bytes)).toHaveLength(2);
    expect(Array.from(bytes, (_, end) => skimLogFile(bytes.subarray(0, end))).filter(Boolean)).toEqual([]);
  });

  it.each([
    ['is nested deeply', { requestParameters: nested(30) }],
    ['has no recipient', { recipientAccountId: undefined }],
  ])('loses nothing when a record %s', async (_what, fields) => {
    const { records, groups } = await twoCalls();
    const past = await read([file(zipped([other(START, fields), ...records])), groups]);
    expect(past).toMatchObject({ calls: { length: 2 }, passedOver: { otherCalls: 1 } });
  });
});

describe('the account and region', () => {
  it('must be chosen when calls are of several regions', async () => {
    const { revoke, folder } = await twoCalls();
    const paths = [folder, file({ ...revoke, awsRegion: 'eu-west-1' })];
    expect(await refusal(paths)).toBe(
      'The logs are of several regions: us-east-1 (2 calls in 2 records), eu-west-1 (1 call in 1 record). Choose one with --region.',
    );
    expect(await read(paths, { region: REGION })).toMatchObject({ passedOver: { otherRegions: 1 } });
  });

  it("follow the listing's owner, unless it has several", async () => {
    const { account, revoke, folder } = await twoCalls();
    const theirs = file({ ...revoke, recipientAccountId: OTHER_ACCOUNT });
    expect(await read([theirs, folder])).toMatchObject({ account: ACCOUNT, passedOver: { otherAccounts: 1 } });
    account.seed({ ownerId: OTHER_ACCOUNT });
    const shared = [theirs, logFiles(account).folder];
    expect(await refusal(shared)).toMatch(/several accounts: 111122223333 \(2 calls.*444455556666.*--account/);
    expect((await read(shared, { account: OTHER_ACCOUNT })).calls).toHaveLength(1);
  });

  it("are the listing's when the logs have no watched call", async () => {
    const { groups } = await twoCalls();
    const logs = file(zipped(['eu-west-1', 'eu-west-2', REGION].map((awsRegion) => other(START, { awsRegion }))));
    expect(await read([logs, edited(groups, REGION, 'eu-west-2')])).toMatchObject({ region: 'eu-west-2', calls: [] });
  });

  it.each([
    [{ account: OTHER_ACCOUNT }, /^--account 444455556666 matches no record.* 111122223333 \(2 calls/],
    [{ region: 'eu\nwest' }, /^--region eu west matches no record.* us-east-1 \(2 calls/],
  ])('must be in the logs: %o', async (options, message) => {
    expect(await refusal([(await twoCalls()).folder], options)).toMatch(message);
  });

  it.each([
    [ACCOUNT, OTHER_ACCOUNT, 'account 444455556666, but the calls are of 111122223333'],
    [REGION, 'eu-west-1', 'region eu-west-1, but the calls are of us-east-1'],
  ])('must be those of the listing: %s', async (from, to, message) => {
    const { logs, groups } = await twoCalls();
    const listing = edited(groups, from, to);
    expect(await refusal([logs, listing])).toContain(`${listing} lists the groups of ${message}`);
  });

  it('are doubted when the listing has none of the groups that were changed', async () => {
    const { db, logs, groups } = await twoCalls();
    const { warnings } = await read([logs, edited(groups, db.id, 'sg-00000000')]);
    expect(warnings).toEqual([expect.stringContaining('the listing has none of those')]);
  });
});

describe('the listings', () => {
  it('give rule ids, the groups in use and the VPCs', async () => {
    const { db, folder } = await twoCalls();
    const past = await read([folder]);
    expect(past.groups[0].rules[0].id).toBe(db.ruleId(postgres(VPN)));
    expect(past.inUse).toEqual(new Set([db.id]));
    expect(past.vpcs.get(DEFAULT_VPC)).toEqual({ ranges: ['10.0.0.0/16'], dualStack: false, isDefault: true });
    expect(past.vpcs.get(DUAL_STACK_VPC)).toMatchObject({ dualStack: true, isDefault: false });
    expect(past.warnings).toEqual([]);
  });

  it('keep the rules of the groups, with a warning, when the listing of the rules disagrees', async () => {
    const { logs, groups, rules } = await twoCalls();
    const past = await read([logs, groups, edited(rules, VPN, OFFICE)]);
    expect(past.groups[0].rules[0]).toEqual((await read([logs, groups])).groups[0].rules[0]);
    expect(past.warnings).toEqual([expect.stringContaining('disagree about 1 group')]);
  });

  it('are refused when two show one group differently, or a rule is impossible', async () => {
    const { folder, logs, groups } = await twoCalls();
    expect(await refusal([folder, edited(groups, VPN, OFFICE)])).toContain('with different rules');
    expect(await refusal([logs, edited(groups, VPN, 'office')])).toContain('that EC2 cannot hold');
  });
});

describe('bad input', () => {
  const whole = JSON.stringify({ Records: [other(), other()] });
  const bomb = () => Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(2 ** 20))));
  const elsewhere = { NetworkInterfaces: [{ VpcId: 'vpc-1', Groups: [{ GroupId: 'sg-1' }] }] };

  it.each([
    ['a.json.gz', () => gzipSync(whole).subarray(0, -20), 'is a gzip file that is cut short'],
    ['b.JSON.GZ', () => gzipSync(whole).fill(0, 40, 60), 'is a gzip file that is'],
    ['c.json.gz', () => gzipSync(whole.slice(0, -2)), 'is JSON that is cut short'],
    ['d.json.gz', () => '', 'is empty'],
    ['e.json.gz', bomb, 'is larger than the limit of 128 MB once it is unpacked'],
    ['f.json', () => whole.slice(0, 500), 'is JSON that is cut short'],
    ['g.json', () => Buffer.from(`\ufeff${whole}`, 'utf16le'), 'is not UTF-8 text'],
    ['h.json', () => 'An error occurred (AccessDenied)', 'does not start as JSON does'],
    ['i.csv', () => 'User name,AWS access key,Event time,Event source,Event name\r\n', "is the console's CSV"],
    ['j.json', () => ({ SecurityGroups: [], NextToken: 'a' }), 'is one page of a longer listing'],
    ['k.json', () => elsewhere, 'names no group or VPC that the listing of the groups has'],
    ['l.jsonl', () => `${whole}\n${whole.slice(0, -40)}`, 'holds several JSON values'],
    ['m.json.gz.a1B2c3D4', () => gzipSync(whole).subarray(0, -20), 'is a gzip file that is cut short'],
    ['n.txt', () => whole.slice(0, 500), 'is JSON that is cut short'],
  ])('in a folder is refused by its name: %s', async (name, content, message) => {
    const { folder } = await twoCalls();
    const path = file(content(), name, folder);
    expect(await refusal([folder])).toContain(`${path} ${message}`);
  });

  it('may be a link to a folder that has gone', async () => {
    const { folder, logs } = await twoCalls();
    symlinkSync(join(scratchFolder(), 'unmounted'), join(logs, '28'));
    expect(await refusal([folder])).toContain(`${join(logs, '28')} does not exist`);
  });

  it('says which input is missing or unknown', async () => {
    const { logs, groups, rules } = await twoCalls();
    expect(await refusal([logs, rules])).toContain('aws ec2 describe-security-groups');
    expect(await refusal([groups, scratchFolder(), file({ Events: [] })])).toContain('has a CloudTrail record');
    expect(await refusal([logs, groups, 'nowhere'])).toBe('nowhere does not exist. Check the path.');
    expect(await refusal([logs, groups, file({ name: 'tool' })])).toContain('is in no format that replay knows');
  });
});

const data = process.env.SG_GUARDRAIL_DATA;

describe.skipIf(!data)('recorded in real accounts', () => {
  it('each record is read', async () => {
    const listing = file({ SecurityGroups: [] });
    const names = readdirSync(`${data}/cloudtrail`);
    for (const name of names) {
      const { calls, passedOver, warnings } = await read([`${data}/cloudtrail/${name}`, listing]);
      expect([calls.length, passedOver.otherCalls], name).toEqual(name.includes('unrelated') ? [0, 1] : [1, 0]);
      expect(warnings.filter((warning) => warning.includes(name))).toEqual([]);
    }
    const all = await read([`${data}/cloudtrail`, listing], { region: REGION });
    expect(all.calls.length + all.passedOver.otherCalls + all.passedOver.otherRegions).toBe(names.length);
  });
});
