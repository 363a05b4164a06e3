import { describe, expect, it } from 'vitest';
import { cli } from '../cli/shell.js';
import { ACCOUNT, faults, OFFICE, postgres, REGION } from '../fresh-account.js';
import { freshOrganization, PROD_UNIT, SHOP } from '../fresh-organization.js';

const TO_THE_HUB = new RegExp(`Alerts +go to the hub in account ${ACCOUNT}, ${REGION}\\.\n`);

async function member(settings = {}) {
  const org = await freshOrganization({ settings, accounts: { [SHOP]: PROD_UNIT } });
  const shop = org.account(SHOP);
  const keepSubscriptions = (isKept) =>
    shop.subscriptions.splice(0, Infinity, ...shop.subscriptions.filter(({ functionArn }) => isKept(functionArn)));
  const stateAtHub = async () => JSON.parse((await cli(org.hub, 'status --org --json')).out).installs[0].state;
  return { org, shop, keepSubscriptions, stateAtHub };
}

describe.each([{}, { securityHub: true }])('a member with the settings %o', (settings) => {
  it('says that its alerts go to the hub, and needs no other subscriber', async () => {
    const { shop, keepSubscriptions } = await member(settings);
    for (const command of ['status', 'test-alert'])
      expect(await cli(shop, command), command).toMatchObject({ code: 0, out: expect.stringMatching(TO_THE_HUB) });

    keepSubscriptions((arn) => arn.endsWith('-forward'));
    expect((await cli(shop, 'status')).out).toMatch(TO_THE_HUB);
  });

  it.each([
    ['nobody else', []],
    ['an address of its own', [{ email: 'shop@example.com', deliver: () => {} }]],
  ])('is not green when its topic has lost the forward function and has %s', async (_, others) => {
    const { org, shop, keepSubscriptions, stateAtHub } = await member(settings);
    keepSubscriptions((arn) => /Channels/.test(arn));
    shop.subscriptions.push(...others);
    for (const command of ['status', 'test-alert']) {
      const { code, out } = await cli(shop, command);
      expect(code, command).toBe(1);
      expect(out).toMatch(/Alerts +DO NOT REACH THE HUB\. Subscribe the function SgGuardrail-forward /);
      expect(out).not.toContain('Set email');
    }
    await org.advance(16 * 60);
    expect(await stateAtHub()).toBe('blind');
  });
});

it('a member is not green while it keeps an alert that the hub did not take', async () => {
  const { org, shop, stateAtHub } = await member();
  const db = await shop.group({ ingress: [postgres(OFFICE)] });
  const fault = shop.intercept({ service: 'events' }, faults.refuse('AccessDeniedException'), { times: Infinity });
  await shop.terraform.replace(db, [postgres(OFFICE), postgres(OFFICE)]);
  await org.advance(6 * 60);
  expect(await cli(shop, 'status')).toMatchObject({
    code: 1,
    out: expect.stringMatching(/Not forwarded +1 message .*\n +http\S+HubBacklog.*No open findings/s),
  });
  expect((await shop.control({ action: 'status' })).hubBacklog).toMatchObject({ messages: 1 });

  fault.remove();
  await org.advance(16 * 60);
  expect(org.hub.alerts()).toMatchObject([{ groupId: db.id, outcome: 'restored' }]);
  expect([(await cli(shop, 'status')).code, await stateAtHub()]).toEqual([0, 'ok']);

  shop.intercept({ action: 'GetQueueAttributes' }, faults.refuse('AccessDenied', 403), { times: Infinity });
  expect(await cli(shop, 'status')).toMatchObject({ code: 1, out: expect.stringContaining('could not be counted') });
});
