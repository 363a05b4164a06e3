import { describe, expect, it } from 'vitest';
import { faults, OFFICE, postgres, rule, ssh, WORKERS, WORLD } from '../fresh-account.js';
import { AUTHORIZE, database, PUBLISH, RECORD_WRITE, RULES } from './incident.js';

describe('when AWS fails', () => {
  it('retries a throttled Authorize within seconds, not after the time-out of the queue', async () => {
    const { account, db, failDeploy, outcomes } = await database();
    account.intercept(AUTHORIZE, faults.throttle, { times: 6 });
    await failDeploy();
    await account.advance(10);
    expect(db.ingress()).toEqual(RULES);
    expect(outcomes()).toEqual(['restored']);
  });

  it('backs off although each of its own failed calls comes back as an event', async () => {
    const { account, failDeploy } = await database();
    const outage = account.intercept(AUTHORIZE, faults.refuse('Unavailable', 503), { times: 1000 });
    await failDeploy();
    await account.advance(60);
    expect(account.events.log.length).toBeGreaterThan(outage.hits.length);
    expect(outage.hits.length).toBeLessThanOrEqual(3 * 8);
  });

  it('says that a restore keeps failing, goes on, and says when it is done', async () => {
    const { account, db, failDeploy, outcomes } = await database();
    const outage = account.intercept(AUTHORIZE, faults.refuse('Unavailable', 503), { times: 1000 });
    await failDeploy();
    await account.advance(240);
    expect(outcomes()).toEqual(['failed']);
    expect(account.emails()[0].body).toContain('keeps failing');
    outage.remove();
    await account.settle();
    expect(db.ingress()).toEqual(RULES);
    expect(outcomes()).toEqual(['failed', 'restored']);
    expect(account.alerts()[1].incidentId).toBe(account.alerts()[0].incidentId);
  });

  it('finishes a restore whose Authorize hangs', async () => {
    const { account, db, failDeploy, outcomes } = await database();
    account.hold(AUTHORIZE);
    await failDeploy();
    await account.advance(35);
    expect(db.ingress()).toEqual(RULES);
    await account.settle();
    expect(outcomes()).toEqual(['restored']);
  });

  it('gives up at once, and says why, when a policy denies the write', async () => {
    const { account, failDeploy } = await database();
    const denied = account.intercept(AUTHORIZE, faults.refuse('UnauthorizedOperation', 403), { times: 100 });
    await failDeploy();
    await account.settle();
    expect(denied.hits).toHaveLength(1);
    expect(account.alerts()).toMatchObject([{ outcome: 'failed', changes: { added: [] } }]);
    expect(account.alerts()[0].changes.skipped.map(({ cause }) => cause)).toEqual(['denied', 'denied', 'denied']);
    expect(account.emails()[0].body).toContain('aws lambda invoke');
  });

  it('sends the alert once SNS is back, without restoring twice', async () => {
    const { account, failDeploy, outcomes, authorizes } = await database();
    account.intercept(PUBLISH, faults.serverError, { times: 9 });
    await failDeploy();
    await account.settle();
    expect(outcomes()).toEqual(['restored']);
    expect(authorizes()).toHaveLength(1);
  });

  it('goes on restoring while an alert cannot be sent, with few messages, and ends in the dead letters', async () => {
    const { account, db, failDeploy, outcomes } = await database();
    const blocked = account.intercept({ action: 'Publish' }, faults.refuse('AuthorizationError', 403), { times: 1e6 });
    await account.person.authorize(db, [ssh(WORLD)]);
    await account.advance(120);
    expect(account.queue.messages.length).toBeLessThan(30);
    await failDeploy();
    await account.advance(1);
    expect(db.ingress()).toEqual(RULES);
    const { snapshots } = await account.control({ action: 'history', groupId: db.id });
    const snapshot = snapshots.find(({ rules }) => rules.ingress === 4).id;
    expect(await account.control({ action: 'restore', groupId: db.id, snapshot })).toMatchObject({
      outcome: 'restored',
    });
    await account.advance(16 * 60);
    expect(account.deadLetters()).not.toEqual([]);
    blocked.remove();
    await account.settle();
    expect(outcomes().filter((outcome) => outcome !== 'resolved')).toEqual(['alerted', 'restored', 'operator']);
  });

  it('brings a rule back without its tags when a policy refuses those, and says so', async () => {
    const { account } = await database();
    const group = await account.group({ ingress: [postgres(OFFICE, { tags: { team: 'orders' } })] });
    const tagged = ({ who, input }) => who === 'guard' && input.TagSpecifications?.length > 0;
    account.intercept(tagged, faults.refuse('UnauthorizedOperation', 403), { times: 9 });
    await account.person.wipe(group);
    await account.settle();
    expect(group.ingress()).toEqual([postgres(OFFICE)]);
    expect(account.alerts()).toMatchObject([
      { outcome: 'restored', notes: [expect.stringContaining('without their tags')] },
    ]);
  });

  it('gets to the end of refusals that outlast one lease', async () => {
    const { account } = await database();
    const rules = Array.from({ length: 12 }, (_, n) => postgres(`10.1.${n}.0/24`, { tags: { n: `${n}` } }));
    const group = await account.group({ ingress: rules });
    const slowly = (request) => {
      account.clock.moveTo(account.clock.now() + 2000);
      return faults.refuse('InvalidParameterValue')(request);
    };
    account.intercept(AUTHORIZE, slowly, { times: 100 });
    await account.person.wipe(group);
    await account.settle();
    expect(account.writes()).toHaveLength(12);
    expect(account.alerts().at(-1).changes.skipped).toHaveLength(12);
  });

  it.each([
    ['409', faults.conflict],
    ['412', faults.refuse('PreconditionFailed', 412)],
  ])('reads the record again after a %s from S3', async (_status, fault) => {
    const { account, db, failDeploy, outcomes } = await database();
    account.intercept(RECORD_WRITE, fault, { times: 4 });
    await failDeploy();
    await account.advance(1);
    expect(db.ingress()).toEqual(RULES);
    expect(outcomes()).toEqual(['restored']);
  });

  it('waits for reads that do not show the revoke yet', async () => {
    const { account, db, failDeploy, outcomes } = await database();
    account.ec2.groups.versions.staleSeconds = 20;
    await failDeploy();
    await account.advance(40);
    expect(db.ingress()).toEqual(RULES);
    await account.settle();
    expect(outcomes()).toEqual(['restored']);
  });

  it('does not take a group for still changing because the guard was away for five minutes', async () => {
    const { account, db } = await database();
    await account.person.revoke(db, RULES.slice(0, 1));
    await account.advance(1);
    await account.person.wipe(db);
    account.clock.moveTo(account.clock.now() + 400_000);
    await account.settle();
    expect(db.ingress()).toEqual(RULES);
  });

  it('fills a quota that has shrunk, in few calls, and names the rest', async () => {
    const { account } = await database();
    const many = Array.from({ length: 60 }, (_, n) => postgres(`10.1.${n}.0/24`));
    const group = await account.group({ ingress: many });
    await account.person.wipe(group);
    account.ec2.groups.ruleQuota = 37;
    await account.settle();
    expect(group.ingress()).toHaveLength(37);
    const [alert, ...others] = account.alerts();
    expect([alert.outcome, others]).toEqual(['partly-restored', []]);
    expect(alert.changes.skipped.map(({ cause }) => cause)).toEqual(Array(23).fill('quota'));
    expect(account.writes().length).toBeLessThan(15);
  });

  it('brings the others back when a peer is deleted just before the Authorize', async () => {
    const { account } = await database();
    const app = await account.group({ inUse: false });
    const group = await account.group({ ingress: [postgres(app), ssh(OFFICE), rule('udp', 53, 53, WORKERS)] });
    account.intercept(
      AUTHORIZE,
      faults.before(() => account.person.delete(app)),
    );
    await account.person.wipe(group);
    await account.settle();
    expect(group.ingress()).toEqual([ssh(OFFICE), rule('udp', 53, 53, WORKERS)]);
    expect(account.alerts()).toMatchObject([
      { outcome: 'partly-restored', changes: { skipped: [{ cause: 'peer-gone' }] } },
    ]);
  });

  it.each([
    ['before', faults.before],
    ['after', faults.after],
  ])('says so when the group is deleted just %s the Authorize', async (_when, at) => {
    const { account, db, failDeploy } = await database();
    db.setInUse(false);
    account.intercept(
      AUTHORIZE,
      at(() => account.person.delete(db)),
    );
    await failDeploy();
    await account.settle();
    expect(account.alerts()).toMatchObject([{ outcome: 'failed' }]);
    expect(account.alerts()[0].changes.skipped[0].cause).toBe('group-deleted');
    expect(account.deadLetters()).toEqual([]);
  });
});
