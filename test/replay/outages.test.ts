import { describe, expect, it } from 'vitest';
import { postgres, RESPONDERS_NAMED, WORKERS } from '../fresh-account.js';
import { RULES, replayed, shown, uninstalled } from './scene.js';

const DAY = 86_400;

describe('what follows a restore within one incident', () => {
  async function lockedDownAfterAFix() {
    const scene = await uninstalled();
    const { account, db, failDeploy } = scene;
    await failDeploy();
    await account.advance(300);
    await account.terraform.authorize(db, RULES);
    await account.advance(20);
    await account.responder.wipe(db);
    await account.advance(7200);
    await account.responder.authorize(db, RULES);
    return scene;
  }

  it('is told with its own caller and holds, and a lock-down is not counted as restored', async () => {
    const { account } = await lockedDownAfterAFix();
    const { terraform, responder } = account;
    expect(await replayed(account)).toMatchObject({
      incidents: [
        {
          ...{ result: 'restore', partly: true, holds: ['maybe-deliberate'], outageSeconds: 7500 },
          parts: [
            { result: 'restore', holds: [], caller: { arn: terraform.arn } },
            { result: 'alert', holds: ['maybe-deliberate'], caller: { arn: responder.arn } },
          ],
        },
      ],
      ...{ alerts: 3, lostSeconds: 7500, restoredSeconds: 300 },
      emptiedBy: [{ arn: responder.arn }, { arn: terraform.arn }],
    });
    const { text, page } = await shown(account);
    expect(text).toMatch(/would partly restore.*would restore.*would alert.*held by maybe-deliberate/s);
    for (const each of [text, page]) expect(each).toContain('really gone for 2 h 5 min. Its restores cover 5 min of');
    expect(page).toContain('would have been partly restored');
  });

  it("names a trusted responder's lock-down too", async () => {
    const { account } = await lockedDownAfterAFix();
    const { emptiedBy, restoredSeconds } = await replayed(account, RESPONDERS_NAMED);
    expect([emptiedBy[0], restoredSeconds]).toMatchObject([{ arn: account.responder.arn, isTrusted: true }, 300]);
  });

  it('counts each failed deploy, and only the minutes for which the rules were gone', async () => {
    const { account, db, failDeploy } = await uninstalled();
    for (const pause of [45, 45, 900, 7200]) {
      await failDeploy();
      await account.advance(300);
      await account.terraform.authorize(db, RULES);
      await account.advance(pause);
    }
    const { incidents, emptiedBy, lostSeconds, restoredSeconds } = await replayed(account);
    expect(incidents[0]).toMatchObject({ alerts: 3, outageSeconds: 1200, parts: Array(3).fill({ result: 'restore' }) });
    expect([emptiedBy[0].times, lostSeconds, restoredSeconds]).toEqual([3, 1200, 900]);
    const { text, page } = await shown(account);
    expect(text).toContain('the traffic was gone for 20 min');
    expect(page).toContain('<strong>20 min of lost traffic');
    expect(page).toContain('4 gaps of incidents: the longest 5 min.<');
  });
});

describe('the text and the page give the same outage', () => {
  it('when it outlasts its incident', async () => {
    const { account, db, failDeploy } = await uninstalled();
    await failDeploy();
    await account.advance(40 * DAY);
    await account.terraform.authorize(db, RULES);
    const { text, page } = await shown(account);
    expect(text).toContain('the traffic was gone for 40 days');
    expect(page).toContain('3 rules gone for 40 days</b>, until 2027-01-10');
    expect(page).toContain('40 days, summed over groups');
  });

  it('when it never ends', async () => {
    const { account, failDeploy } = await uninstalled();
    await failDeploy();
    await account.advance(20 * DAY - 1200);
    await account.person.authorize(account.seed({ ingress: RULES }), [postgres(WORKERS)]);
    const { text, page } = await shown(account);
    for (const each of [text, page]) {
      expect(each).toContain('really gone for 20 days. Its restores cover all of that.');
      expect(each).toContain('In 1 incident the traffic never came back');
    }
    expect(page).toContain('gone for 20 days</b>, <strong>still gone');
  });

  it("and neither counts an owner's removal as lost traffic", async () => {
    const { account, db } = await uninstalled();
    await account.person.revoke(db, [RULES[0]]);
    const { text, page } = await shown(account);
    expect(text).toContain('the rules did not come back');
    for (const each of [text, page]) expect(each).not.toContain('really gone');
  });
});
