import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { buildCommandLine } from '../../infra/bundler/package.js';
import manifest from '../../package.json' with { type: 'json' };
import { faults, freshAccount } from '../fresh-account.js';
import { heldLoss } from './shell.js';

beforeAll(buildCommandLine);

/** Node's flags that run `source` before the bin. */
const preload = (source) => ['--import', `data:text/javascript,${encodeURIComponent(source)}`];

function start(args, env, nodeFlags = []) {
  const child = spawn(process.execPath, [...nodeFlags, 'dist/cli/main.js', ...args], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { out: '', err: '' };
  child.stdout.on('data', (text) => {
    output.out += text;
  });
  child.stderr.on('data', (text) => {
    output.err += text;
  });
  return { child, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

describe('the built command line', () => {
  it('colours a terminal, and neither a pipe nor under NO_COLOR', async () => {
    const { account } = await heldLoss();
    const diff = (env, flags?) => start(['diff', 'orders-db'], { ...account.environment(), ...env }, flags).ended;
    const terminal = preload('process.stdout.isTTY = true');
    const piped = await diff({});
    expect(piped).toEqual({ code: 1, out: expect.stringContaining('\n  - ingress tcp 5432'), err: '' });
    expect(piped.out).not.toContain('\x1b');
    expect((await diff({}, terminal)).out).toContain('\x1b[31m  - ingress tcp 5432');
    expect(await diff({ NO_COLOR: '1' }, terminal)).toEqual(piped);
  });

  it('is quiet when its reader has gone', async () => {
    const account = await freshAccount();
    const { child, ended } = start(['status'], account.environment());
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 0, err: '' });
  });

  it('prints one line and nothing else without credentials', async () => {
    const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, ...env } = (await freshAccount({ deploy: false })).environment();
    expect(await start(['status'], env).ended).toEqual({
      code: 3,
      out: '',
      err: expect.stringMatching(/^error: No AWS credentials.*\n$/),
    });
  });

  it("prints the package's version", async () => {
    const { ended } = start(['--version'], (await freshAccount({ deploy: false })).environment());
    expect(await ended).toEqual({ code: 0, out: `${manifest.version}\n`, err: '' });
  });

  it('loads no AWS SDK for --help', async () => {
    const account = await freshAccount({ deploy: false });
    const tellLoads = preload(
      "process.on('exit', () => console.error(process.moduleLoadList.includes('NativeModule https')))",
    );
    expect(await start(['--help'], account.environment(), tellLoads).ended).toMatchObject({
      code: 0,
      out: expect.stringContaining('drill'),
      err: 'false\n',
    });
    expect((await start(['status'], account.environment(), tellLoads).ended).err).toContain('true\n');
  });
});

describe.runIf(existsSync('/dev/full'))('on a full disk', () => {
  async function inShell(line) {
    const folder = mkdtempSync(join(tmpdir(), 'full-disk-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const env = { ...(await freshAccount()).environment(), NODE: process.execPath, FOLDER: folder };
    const child = spawn('/bin/sh', ['-c', `cli() { "$NODE" dist/cli/main.js "$@"; }; ${line}`], { env });
    const [err, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
    return { code, err: err.join('').replace(/^(--since|warning: The ledger begins).*\n/gm, '') };
  }

  it.each([
    ['cli status > /dev/full', 'ENOSPC'],
    ['cli report --since today > /dev/full', 'ENOSPC'],
    ['ulimit -f 1; cli report --since today > "$FOLDER/half"', 'EFBIG'],
    ['ulimit -f 0; cli check --live > "$FOLDER/none"', 'EFBIG'],
    ['ulimit -f 1; cli --help > "$FOLDER/half"', 'EFBIG'],
  ])('%s says in one line that the answer is not whole', async (line, why) => {
    expect(await inShell(line)).toEqual({
      code: 4,
      err: `error: Standard output cannot be written (${why}), so the answer is missing or cut short.\n`,
    });
  });

  it.each([
    'cli report --since today --out "$FOLDER/report.html" > /dev/full',
    'cli changes --since today 2> /dev/full',
  ])('%s loses no answer, and keeps its exit code', async (line) => {
    expect((await inShell(line)).code).toBe(0);
  });
});

describe('an interrupted drill deletes its group', () => {
  const calls = (account) =>
    account
      .requests({ who: 'operator', service: 'ec2', action: /^(?!Describe)/ })
      .map(({ action, error }) => error ?? action);

  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ])('on %s while it waits, and on a second one', async (signal, code) => {
    const account = await freshAccount();
    const { child, ended } = start(['drill', '--json'], account.environment());
    const interrupt = () => Promise.all([once(child.stderr, 'data'), child.kill(signal)]);
    account.intercept({ action: 'Invoke' }, faults.before(interrupt), { skip: 1 });
    account.intercept({ action: 'DeleteSecurityGroup' }, faults.before(interrupt));
    const result = await ended;
    expect([result.code, JSON.parse(result.out)]).toMatchObject([code, { outcome: 'interrupted', cleanedUp: true }]);
    expect(calls(account)).toEqual(['CreateSecurityGroup', 'AuthorizeSecurityGroupIngress', 'DeleteSecurityGroup']);
  });

  it('on Ctrl-C before EC2 has answered the Create', async () => {
    const account = await freshAccount();
    const { child, ended } = start(['drill'], account.environment());
    account.intercept(
      { action: 'CreateSecurityGroup' },
      faults.after(() => Promise.all([once(child.stderr, 'data'), child.kill('SIGINT')])),
    );
    expect(await ended).toMatchObject({ code: 130, out: 'The drill was interrupted.\n' });
    expect(calls(account)).toEqual(['CreateSecurityGroup', 'DeleteSecurityGroup']);
  });
});
