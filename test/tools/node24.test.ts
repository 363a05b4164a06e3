import { expect, it } from 'vitest';
import { withAccount } from '../../bench/process/account.js';
import { runNode } from '../../bench/process/node.js';
import { FUNCTION_NAMES } from '../../infra/bundles.js';
import { OFFICE, postgres, VPN } from '../fresh-account.js';

it("all four bundles do their part in a failed replace on Node 24, Lambda's runtime", async () => {
  const { stdout } = await runNode('--version');
  expect(stdout, 'NODE24 must name Node 24. Run `source .ci/tools.sh` first.').toMatch(/^v24\./);

  await withAccount(async (account) => {
    const slack = await account.vendors.slack('webhook');
    const db = account.seed({ ingress: [postgres(OFFICE), postgres(VPN)] });
    await account.deploy({ slackWebhookSecret: 'webhook' });
    await account.advance(60);

    await account.terraform.replace(db, [postgres(OFFICE), postgres(VPN), postgres(OFFICE)]);
    expect(db.ingress()).toEqual([]);
    await account.settle();

    expect(db.ingress()).toEqual([postgres(OFFICE), postgres(VPN)]);
    expect(account.alerts().map(({ outcome }) => outcome)).toEqual(['digest', 'restored']);
    expect(slack.shown().at(-1)).toContain('2 rules put back');
    const { snapshots } = await account.control({ action: 'history', groupId: db.id });
    expect(snapshots.length).toBeGreaterThan(1);
    const { invocations } = account.lambda;
    expect(new Set(invocations.map(({ who }) => who))).toEqual(new Set(FUNCTION_NAMES));
    expect(invocations.flatMap(({ result }) => result.error ?? [])).toEqual([]);
  });
});
