import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PROGRAM } from '../../core/alerts/commands.js';
import { theRest } from '../../core/alerts/next-steps.js';
import { requestSchema } from '../../core/payloads/request.js';
import { ResolvedTemplate } from '../../sandbox/stack/template.js';
import { cli, heldLoss, invoked } from '../cli/shell.js';
import { templateFor } from '../infra/synthesize.js';
import {
  alert,
  digest,
  heldWipe,
  hostileAlert,
  manyRules,
  postgres,
  published,
  restoredDeploy,
  unvouched,
} from '../sample-alerts.js';

const payloadOf = (line: string) => JSON.parse(/^aws lambda invoke .* --payload '(.*)' \/dev\/stdout$/.exec(line)[1]);

it('no page and no message starts this package through a program that can download it', () => {
  const files = ['cli', 'core', 'docs', 'functions', 'infra', 'sandbox'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const fetches = /\b(npx|bunx|pnpx|dlx|npm (exec|x|i|install))( -\S*)* sg-guardrail/;
  const texts = ['README.md', ...files].filter((file) => /\.(md|ts|json|ya?ml)$/.test(file));
  expect(texts).toContain(join('docs', 'runbook.md'));
  expect(texts.filter((file) => fetches.test(readFileSync(file, 'utf8')))).toEqual([]);
});

it('every step that has a line for our command line has an aws line with a valid payload', () => {
  const property = fc.property(hostileAlert, (sent) => {
    const { json } = published(sent);
    for (const { commands } of [...json.nextSteps, theRest(json)]) {
      for (const line of commands) expect(['aws', 'terraform', PROGRAM]).toContain(line.split(' ')[0]);
      const payloads = commands.filter((line) => line.startsWith('aws lambda')).map(payloadOf);
      for (const payload of payloads) requestSchema.parse(payload);
      // `imports` works on the user's own files, so there is no payload for it.
      const orders = commands.filter((line) => line.startsWith(PROGRAM) && !line.startsWith(`${PROGRAM} imports `));
      expect(payloads.length > 0).toBe(orders.length > 0);
    }
  });
  const blind = [alert({ outcome: 'failed' }), alert({ groupId: null }), alert()];
  fc.assert(property, { seed: 4, numRuns: 40, examples: blind.map((sent) => [sent]) });
});

const LOSS = heldWipe(manyRules(2), { needsForce: [unvouched(postgres(0))] });

it.each([
  ['restore', 0, LOSS],
  ['restore --force', 1, LOSS],
  ['accept', 2, LOSS],
  ['restore --dry-run', 1, digest('breaker', 1)],
  ['status', 2, digest('breaker', 1)],
  ['pause', 4, restoredDeploy(manyRules(1))],
  ['restore --undo', 6, restoredDeploy(manyRules(1))],
  ['release', 0, alert({ operator: { action: 'quarantine' } })],
])('both lines of the step that says %s ask the control function for the same', async (name, at, sent) => {
  const { account } = await heldLoss();
  const [{ groupId, region, incidentId }] = account.alerts();
  if (name === 'restore --undo') await account.control({ action: 'restore', incidentId });
  if (name === 'release') await account.control({ action: 'quarantine', groupId, reason: 'a drill' });
  const { commands } = published({ ...sent, groupId, region, incidentId }).json.nextSteps[at];
  const words = commands[1].split(' ').slice(1);
  expect(words).toEqual(expect.arrayContaining(name.split(' ')));

  account.forget();
  const { code } = await cli(account, words, { user: () => 'y\n' });
  expect(code).toBeLessThan(2);
  expect(invoked(account)).toContainEqual(expect.objectContaining(payloadOf(commands[0])));
});

it("an alarm that asks for a sweep gives the aws line, with the install's region and function", () => {
  const template = new ResolvedTemplate(templateFor({}).toJSON(), 'SgGuardrail', 'http://127.0.0.1:1');
  const lines = template
    .ofType<{ AlarmDescription: string }>('AWS::CloudWatch::Alarm')
    .flatMap(({ properties }) => /aws lambda .*/.exec(properties.AlarmDescription) ?? []);
  expect(lines.map(payloadOf)).toEqual([{ action: 'sweep' }, { action: 'sweep' }]);
  for (const line of lines)
    expect(line).toContain(`us-east-1 --function-name ${template.outputs.ControlFunctionName} `);
});
