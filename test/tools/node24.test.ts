import { expect, it } from 'vitest';
import { withOrganization } from '../../bench/process/account.js';
import { runNode } from '../../bench/process/node.js';
import { FUNCTION_NAMES } from '../../infra/bundles.js';
import { cli } from '../cli/shell.js';
import { OFFICE, postgres, VPN } from '../fresh-account.js';
import { PAYMENTS } from '../fresh-organization.js';

it("every bundle does its part in a failed replace on Node 24, Lambda's runtime", async () => {
  const { stdout } = await runNode('--version');
  expect(stdout, 'NODE24 must name Node 24. Run `source .ci/tools.sh` first.').toMatch(/^v24\./);

  await withOrganization(async (org) => {
    const [hub, member] = [org.hub, org.account(PAYMENTS)];
    const slack = await hub.vendors.slack('webhook');
    const db = member.seed({ ingress: [postgres(OFFICE), postgres(VPN)] });
    await org.deploy({ slackWebhookSecret: 'webhook' });
    await org.advance(60);

    await member.terraform.replace(db, [postgres(OFFICE), postgres(VPN), postgres(OFFICE)]);
    expect(db.ingress()).toEqual([]);
    await org.settle();

    expect(db.ingress()).toEqual([postgres(OFFICE), postgres(VPN)]);
    expect(hub.alerts().map(({ outcome }) => outcome)).toEqual(['digest', 'restored']);
    expect(slack.shown().at(-1)).toContain('2 rules put back');
    const { snapshots } = await member.control({ action: 'history', groupId: db.id });
    expect(snapshots.length).toBeGreaterThan(1);
    expect(await cli(hub, 'status --org')).toMatchObject({ code: 0 });
    const invocations = [hub, member].flatMap(({ lambda }) => lambda.invocations);
    expect(new Set(invocations.map(({ who }) => who))).toEqual(new Set(FUNCTION_NAMES));
    expect(invocations.flatMap(({ result }) => result.error ?? [])).toEqual([]);
  });
});
