import { expect, it } from 'vitest';
import { settingsVersion } from '../../core/decide/deploys.js';
import { policyFor } from '../../core/policy/policy.js';
import { isRouted } from '../../core/policy/routes.js';
import { settingsOf } from './settings.js';

const HOME = { account: '012345678901', region: 'eu-west-1' };
const DB = { id: 'sg-0123456789abcdef0', name: 'db', tags: {} };
const ignoring = (match) => settingsOf({ overrides: [{ match, ignore: true, reason: 'A lab' }] });

it.each([
  [{ accounts: [HOME.account] }, HOME, true],
  [{ accounts: ['0123-4567-8901'], regions: ['EU-West-1'] }, HOME, true],
  [{ accounts: [HOME.account], regions: ['us-east-1'] }, HOME, false],
  [{ accounts: ['222233334444'], names: ['db'] }, HOME, false],
  [{ regions: [HOME.region], names: ['web'] }, HOME, false],
  [{ accounts: [HOME.account] }, undefined, false],
])('an override for %j, applied in %j, matches: %s', (match, home, isIgnored) => {
  expect(policyFor({ ...ignoring(match), home }, DB, 0).ignore).toBe(isIgnored);
});

it('a message without a group goes to a route for its account, and to none that asks for more', () => {
  const routed = (match) => isRouted({ match }, { severity: 'critical', where: HOME });
  const matches = [
    { accounts: [HOME.account] },
    { accounts: [HOME.account], names: ['*'] },
    { regions: ['us-east-1'] },
  ];
  expect(matches.map(routed)).toEqual([true, false, false]);
});

it('the same settings have the same version in every account', () => {
  expect(settingsVersion({ ...settingsOf(), home: HOME })).toBe(settingsVersion(settingsOf()));
});
