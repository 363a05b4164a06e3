import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { EC2 } from '@aws-sdk/client-ec2';
import { Lambda } from '@aws-sdk/client-lambda';
import { expect, it, onTestFinished, vi } from 'vitest';
import { play } from '../../sandbox/demo/play.js';
import { runDemo } from '../../sandbox/demo/run.js';
import { STORIES } from '../../sandbox/demo/stories.js';
import { REGION } from '../fresh-account.js';

function capture(stream = 'log') {
  const spy = vi.spyOn(console, stream).mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => stripVTControlCharacters(spy.mock.calls.join('\n'));
}

const titles = (output) => [...output.matchAll(/^━━ ([^:━]+?)(?::| ━)/gm)].map(([, title]) => title);

it('plays incidents A and C and an ordinary deploy, with the calls, the group and the alert', async () => {
  const output = capture();
  expect(await runDemo([])).toBe(0);
  expect(titles(output())).toEqual(['Incident A', 'Incident C', 'An ordinary deploy is left alone']);
  expect(output()).toMatch(
    /Before: orders-db.*rejected: InvalidParameterValue.*guardrail +Authorize.*After: orders-db.*Subject: /s,
  );
});

it('ends every story as it should', async () => {
  const output = capture();
  expect(await runDemo(['all']), output()).toBe(0);
  expect(titles(output())).toHaveLength(12);
  expect(output()).toMatch(/would restore +orders-db.*gone for 47 min.*Who emptied groups.*incident-response/s);
  expect(output()).toMatch(/\$ sg-guardrail status --org.*silent.*\$ sg-guardrail restore .*--account 333344445555/s);
  expect(output()).toMatch(/triggered (inc-\w+)\n.*payments-db.*\n.*\+6\d\d s +resolved +\1/);
});

it('takes letters in any case and descriptive names, and plays each story once', async () => {
  const output = capture();
  await runDemo(['e', 'Ignored-Ports', 'incident-d']);
  expect(titles(output())).toEqual(['Incident E', 'Incident D']);
});

it('lists the valid names for an unknown one, and plays nothing', async () => {
  const [output, errors] = [capture(), capture('error')];
  expect(await runDemo(['A', 'F'])).toBe(2);
  expect(errors()).toMatch(/no story named "F".*failed-deploy.*quarantine/s);
  expect(output()).toBe('');
});

it('fails when the guardrail does not do what a story says', async () => {
  const output = capture();
  const [incident] = STORIES;
  const blind = (account, db) => {
    account.events.delays = () => [];
    return incident.play(account, db);
  };
  expect(await play({ ...incident, play: blind })).toBe(false);
  expect(output()).toContain('The alert should be restored, and is none.');
});

it('serves an account with a held loss, prints alerts as they come, and stops on Ctrl-C', async () => {
  const child = spawn(process.execPath, ['--import', 'tsx', 'sandbox/demo/main.ts', '--serve']);
  onTestFinished(() => child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const printed = (text) => vi.waitFor(() => expect(output).toContain(text), { timeout: 100_000, interval: 200 });
  await printed('Ctrl-C');
  expect(output).toContain('deploy-removed');

  const [, endpoint] = /export AWS_ENDPOINT_URL=(http:\/\/127\.0\.0\.1:\d+)/.exec(output);
  const [, FunctionName] = /--function-name '?([\w-]+)/.exec(output);
  const [, Payload] = /--payload '([^']+)'/.exec(output);
  const config = { endpoint, region: REGION, credentials: { accessKeyId: 'any', secretAccessKey: 'any' } };
  output = '';
  await new Lambda(config).invoke({ FunctionName, Payload });
  const { SecurityGroups } = await new EC2(config).describeSecurityGroups({
    Filters: [{ Name: 'group-name', Values: ['orders-db'] }],
  });
  expect(SecurityGroups[0].IpPermissions[0].IpRanges).toHaveLength(3);
  await printed('Subject: ');

  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
