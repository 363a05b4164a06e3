import { expect, it } from 'vitest';
import { requestSchema } from '../../core/payloads/request.js';
import { describeProblems, nearest } from '../../core/policy/input-problems.js';

const groupId = 'sg-0123456789abcdef0';

it.each([
  [{ action: 'restor' }, /^action must be restore, history, .* or test-alert. Did you mean restore\?$/],
  [{}, /^action must be restore, .* or test-alert.$/],
  [null, /^The input must be a set of keys and values/],
  [{ action: 'history' }, /^groupId is required.$/],
  [{ action: 'accept' }, /^groupId: give exactly one of/],
  [{ action: 'accept', groupId: 'db' }, /^groupId must be a group id such as/],
  [{ action: 'restore', groupId, dry_run: true }, /^dry_run is not a known key. Did you mean dryRun\?$/],
  [{ action: 'sweep', force: true }, /^force is not a known key. Use action or digest.$/],
  [{ action: 'restore' }, /^groupId: give exactly one of/],
  [{ action: 'pause', minutes: 5000 }, /^minutes must be at most 1440.$/],
  [{ action: 'pause', reason: 'x'.repeat(501) }, /^reason must have at most 500 characters.$/],
  [{ action: 'diff', groupId, from: 'yesterday' }, /^from must be known-good, live/],
  [{ action: 'sweep', '\u001b[2J': 1 }, /^"\?\[2J" is not a known key/],
])('names the field that is wrong in %j', (payload, message) => {
  expect(describeProblems(requestSchema, payload, requestSchema.safeParse(payload).error)).toEqual([
    expect.stringMatching(message),
  ]);
});

it('suggests a spelling only when one is close', () => {
  const keys = ['mode', 'email', 'slackWebhookSecret', 'at'];
  expect(['mdoe', 'E-Mail', 'slack', 'id', 'frobnicate', ''].map((word) => nearest(word, keys))).toEqual([
    'mode',
    'email',
    'slackWebhookSecret',
    undefined,
    undefined,
    undefined,
  ]);
});
