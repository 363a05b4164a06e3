import { cli } from '../cli/shell.js';
import { OFFICE, postgres } from '../fresh-account.js';
import { freshOrganization, ON_CALL, PAYMENTS, PROD_UNIT, SHOP } from '../fresh-organization.js';

/** One set of settings, so that the tests share its templates and warm functions. */
export const SETTINGS = {
  slackWebhookSecret: 'slack',
  pagerDutySecret: 'pager',
  maxAlertsPerMinute: 4,
  routes: [{ match: { accounts: [SHOP] }, slackWebhookSecret: 'shop/slack' }],
};

/** A hub with Slack and a pager, and two members. A minute has passed since their first digests. */
export async function rolledOut() {
  const accounts = { [PAYMENTS]: PROD_UNIT, [SHOP]: PROD_UNIT };
  const org = await freshOrganization({ settings: SETTINGS, accounts, deploy: false });
  const { vendors } = org.hub;
  const [slack, pager, shopSlack] = await Promise.all([
    vendors.slack('slack'),
    vendors.pagerDuty('pager'),
    vendors.slack('shop/slack'),
  ]);
  await org.deploy();
  await org.advance(61);
  org.forget();
  /** The command line, as an operator in the hub's account. */
  const onCall = (args) => cli(org.hub, args, { env: org.hub.environment(ON_CALL) });
  const states = async () => {
    const { installs } = JSON.parse((await onCall('status --org --json')).out);
    return Object.fromEntries(installs.map(({ account, state }) => [account, state]));
  };
  return { org, slack, pager, shopSlack, onCall, states, payments: org.account(PAYMENTS), shop: org.account(SHOP) };
}

/** Terraform has emptied a group, which the guardrail alerts and does not restore. */
export async function outageIn(member, name = 'orders-db') {
  const db = await member.group({ name, ingress: [postgres(OFFICE)] });
  await member.terraform.wipe(db);
  await member.advance(120);
  return db;
}
