import { describe, expect, it } from 'vitest';
import { faults, OFFICE, postgres, ssh, WORLD } from '../fresh-account.js';
import { AUTHORIZE, database, RECORD_WRITE, RULES } from './incident.js';

describe('when someone else acts at the same moment', () => {
  it('restores and alerts once with two invocations on one group', async () => {
    const { account, db, failDeploy, outcomes, authorizes } = await database();
    account.events.delays = () => [0, 1];
    const first = account.hold(RECORD_WRITE);
    await failDeploy();
    await account.advance(2);
    first.release();
    await account.settle();
    expect(first.request).toBeDefined();
    expect(db.ingress()).toEqual(RULES);
    expect(authorizes()).toHaveLength(1);
    expect(outcomes()).toEqual(['restored']);
  });

  it('leaves a restore to the invocation that holds the lease', async () => {
    const { account, failDeploy, outcomes } = await database();
    account.events.delays = () => [0, 1];
    const first = account.hold(AUTHORIZE);
    await failDeploy();
    await account.advance(2);
    expect(account.writes()).toHaveLength(1);
    first.release();
    await account.settle();
    expect(account.writes()).toHaveLength(1);
    expect(outcomes()).toEqual(['restored']);
  });

  it('adds the rest when a person puts one rule back first', async () => {
    const { account, db, failDeploy, outcomes } = await database();
    account.intercept(
      AUTHORIZE,
      faults.before(() => account.person.authorize(db, [RULES[1]])),
    );
    await failDeploy();
    await account.settle();
    expect(db.ingress()).toEqual(RULES);
    expect(outcomes()).toEqual(['restored']);
  });

  it('does not add the rest when a corrected apply lands first, and leaves a rule out', async () => {
    const { account, db, failDeploy } = await database();
    const corrected = [RULES[0], postgres('10.9.9.0/24')];
    account.events.delays = () => [20];
    account.intercept(
      AUTHORIZE,
      faults.before(() => account.terraform.authorize(db, corrected)),
    );
    await failDeploy();
    await account.settle();
    expect(db.ingress()).toEqual(corrected);
  });

  it.each([
    ['their', (event) => (event.detail.eventName.startsWith('Authorize') && !event.detail.errorCode ? [] : [0])],
    ['our', (event) => (event.detail.userIdentity.arn.includes('respon') ? [] : [0])],
  ])(
    'does not reopen what was closed between a kill and the retry, with only %s event to go by',
    async (_whose, delays) => {
      const { account, db, failDeploy, authorizes } = await database();
      account.events.delays = delays;
      account.intercept(AUTHORIZE, faults.killAfter);
      await failDeploy();
      await account.advance(3);
      expect(db.ingress()).toEqual(RULES);
      await account.responder.wipe(db);
      await account.settle();
      expect(db.ingress()).toEqual([]);
      expect(account.writes()).toHaveLength(1);
      expect(authorizes().length).toBeLessThanOrEqual(1);
      expect(account.alerts().at(-1).missing).toHaveLength(3);
    },
  );

  it('does not add a rule again that someone edited between a kill and the retry, though its id is unknown', async () => {
    const { account, db, failDeploy } = await database();
    account.events.delays = ({ detail }) => (detail.eventName.startsWith('Authorize') && !detail.errorCode ? [] : [0]);
    account.intercept(AUTHORIZE, faults.killAfter);
    await failDeploy();
    await account.advance(3);
    await account.person.modify(db, RULES[0], ssh(OFFICE));
    await account.settle();
    expect(db.ingress()).toEqual([...RULES.slice(1), ssh(OFFICE)]);
  });

  it('stops a restore that is waiting for a retry when an operator pauses', async () => {
    const { account, db, failDeploy } = await database();
    account.intercept(AUTHORIZE, faults.killBefore);
    await failDeploy();
    await account.advance(3);
    await account.control({ action: 'pause', minutes: 5 });
    await account.settle();
    expect(db.ingress()).toEqual([]);
    expect(account.alerts()).toMatchObject([{ outcome: 'operator' }, { outcome: 'alerted', holds: ['paused'] }]);
  });

  it('drops a restore that is waiting for a retry when an operator accepts the group', async () => {
    const { account, db, failDeploy, outcomes } = await database();
    const outage = account.intercept(AUTHORIZE, faults.throttle, { times: 1000 });
    await failDeploy();
    await account.advance(3);
    await account.control({ action: 'accept', groupId: db.id });
    outage.remove();
    await account.settle();
    expect(db.ingress()).toEqual([]);
    expect(outcomes()).toEqual(['failed', 'operator', 'resolved']);
  });
});

describe('when events misbehave', () => {
  const isRevoke = (event) => event.detail.eventName.startsWith('Revoke');

  it.each([
    ['doubled', () => [0, 0, 7]],
    ['reordered', (event) => (isRevoke(event) ? [4] : [0])],
    ['all late', () => [600]],
  ])('restores once when they are %s', async (_how, delays) => {
    const { account, db, failDeploy, outcomes, authorizes } = await database();
    account.events.delays = delays;
    await failDeploy();
    await account.settle();
    expect(db.ingress()).toEqual(RULES);
    expect(authorizes()).toHaveLength(1);
    expect(outcomes()).toEqual(['restored']);
  });

  it('restores the first of twenty failed resources at once, and the other nineteen together', async () => {
    const { account, outcomes } = await database();
    const rules = Array.from({ length: 20 }, (_, n) => postgres(`10.2.${n}.0/24`));
    const group = await account.group({ ingress: rules });
    for (const rule of rules) {
      await account.terraform.revoke(group, [rule]);
      await account.terraform.authorize(group, [rule, rule]);
      await account.advance(0.2);
      expect(group.ingress()).toContainEqual(rules[0]);
    }
    await account.advance(3);
    expect(group.ingress()).toEqual(rules);
    await account.settle();
    expect(outcomes()).toEqual(['restored', 'restored']);
  });

  it('restores when the rejection arrives after the loss was alerted, as the same incident', async () => {
    const { account, db, failDeploy } = await database();
    account.events.delays = (event) => (event.detail.errorCode ? [200] : [0]);
    await failDeploy();
    await account.settle();
    expect(db.ingress()).toEqual(RULES);
    const [held, restored] = account.alerts();
    expect(account.alerts()).toMatchObject([
      { outcome: 'alerted', holds: ['deploy-removed'] },
      { outcome: 'restored' },
    ]);
    expect(restored.incidentId).toBe(held.incidentId);
  });

  it("does not revoke a direction's last rule when its event comes after the known good has run empty", async () => {
    const { account } = await database({ checks: { 'open-to-world': { action: 'restore' } } });
    const group = await account.group({ ingress: [postgres(OFFICE)] });
    account.events.delays = (event) => (isRevoke(event) ? [0] : [400]);
    await account.person.replace(group, [ssh(WORLD)]);
    await account.settle();
    expect(group.ingress()).toEqual([ssh(WORLD)]);
    expect(account.alerts()).toMatchObject([{ outcome: 'alerted', holds: ['unknown-caller', 'last-rule'] }]);
  });

  it('alerts from the sweep, and restores nothing, when they are lost', async () => {
    const { account, db, failDeploy } = await database();
    account.events.delays = () => [];
    await failDeploy();
    await account.advance(16 * 60);
    expect(db.ingress()).toEqual([]);
    expect(account.alerts()).toMatchObject([{ outcome: 'alerted', holds: ['unknown-caller'], caller: null }]);
  });

  it("does not take an old failed deploy's events for the cause of a later wipe", async () => {
    const { account, db, failDeploy, authorizes } = await database();
    await failDeploy();
    await account.advance(0);
    const old = [...account.events.log];
    account.events.delays = () => [];
    await account.responder.wipe(db);
    for (const event of old) account.events.deliver(event);
    await account.advance(16 * 60);
    expect(db.ingress()).toEqual([]);
    expect(authorizes()).toHaveLength(1);
    expect(account.alerts().at(-1).holds).toContain('unknown-caller');
  });
});
