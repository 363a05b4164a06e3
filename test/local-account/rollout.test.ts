import { expect, it } from 'vitest';
import { ACCOUNT, OFFICE, postgres, REGION } from '../fresh-account.js';
import { ANALYTICS, freshOrganization, PAYMENTS, PROD_UNIT, ROOT, SHOP, TEST_UNIT } from '../fresh-organization.js';

const installs = (org) => org.members.map(({ place }) => `${place.account} ${place.region}`).sort();

/** No time passes, so no function starts. */
async function rolledOut(options = {}) {
  const org = await freshOrganization({ ...options, deploy: false });
  await org.deploy();
  return org;
}

const TWO_REGIONS = { organization: { regions: [REGION, 'eu-west-1'], excludeAccounts: [ANALYTICS] } };

it('deploys to each region of each account in and below its units, except the excluded', async () => {
  const org = await rolledOut({
    settings: TWO_REGIONS,
    units: { 'ou-ab12-inner001': PROD_UNIT },
    accounts: { [PAYMENTS]: 'ou-ab12-inner001', [SHOP]: TEST_UNIT, [ANALYTICS]: PROD_UNIT },
  });
  expect(installs(org)).toEqual([`${PAYMENTS} eu-west-1`, `${PAYMENTS} ${REGION}`]);
  expect(org.account(PAYMENTS).deployed.name).toMatch(/^StackSet-SgGuardrail-ou-ab12-prod0001-[\da-f-]{36}$/);
});

it("passes over the management account and a suspended one, and not over the hub's", async () => {
  const settings = { organization: { units: [{ id: ROOT }] } };
  const org = await freshOrganization({ settings, accounts: { [PAYMENTS]: PROD_UNIT, [SHOP]: ROOT }, deploy: false });
  org.suspendAccount(SHOP);
  await org.deploy();
  expect(installs(org)).toEqual([`${ACCOUNT} ${REGION}`, `${PAYMENTS} ${REGION}`]);
  expect(org.hub.outputs).toHaveProperty('HubBucketName');
});

it('follows an account that joins, moves and leaves', async () => {
  const org = await rolledOut({ accounts: {} });
  org.addAccount(SHOP, PROD_UNIT);
  expect(installs(org)).toEqual([`${SHOP} ${REGION}`]);
  org.moveAccount(SHOP, TEST_UNIT);
  expect(installs(org)).toEqual([]);
  org.moveAccount(SHOP, PROD_UNIT);
  expect(installs(org)).toEqual([`${SHOP} ${REGION}`]);
  org.removeAccount(SHOP);
  expect(org.account(SHOP).lambda.functions.size).toBe(0);
});

it('fails the instance of an account that has a single install', async () => {
  const org = await freshOrganization({ deploy: false });
  await org.account(PAYMENTS).deploy();
  await org.deploy();
  expect(installs(org)).toEqual([]);
  expect([...org.stackSets.failures.values()]).toEqual([expect.stringMatching(/already exists in stack SgGuardrail$/)]);
});

it("hands a member's sweep to its OnSuccess destination, and its alert from another region to the hub's topic", async () => {
  const org = await freshOrganization({ settings: TWO_REGIONS, deploy: false });
  await org.deploy();
  await org.settle();
  const member = org.account(PAYMENTS, 'eu-west-1');
  const payloads = member.lambda.invocations.flatMap(({ who, payload }) =>
    who === 'forward' ? JSON.parse(payload) : [],
  );
  expect(payloads).toContainEqual(
    expect.objectContaining({
      requestContext: expect.objectContaining({ condition: 'Success' }),
      responsePayload: expect.objectContaining({ outcome: 'swept' }),
    }),
  );

  const db = await member.group({ ingress: [postgres(OFFICE)] });
  org.forget();
  await member.terraform.replace(db, [postgres(OFFICE), postgres(OFFICE)]);
  await org.settle();
  expect(db.ingress()).toEqual([postgres(OFFICE)]);
  expect(org.hub.alerts()).toMatchObject([{ account: PAYMENTS, region: 'eu-west-1', outcome: 'restored' }]);
});

it("puts a test's event on the hub's bus as a member", async () => {
  const org = await rolledOut({ settings: TWO_REGIONS });
  await org.putEvent(org.account(PAYMENTS, 'eu-west-1'), 'Heartbeat', { account: SHOP });
  expect(org.hub.events.bus(org.hub.outputs.EventBusArn).log).toMatchObject([
    { account: PAYMENTS, region: REGION, 'detail-type': 'Heartbeat', detail: { account: SHOP } },
  ]);
});
