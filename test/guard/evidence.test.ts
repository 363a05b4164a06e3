import { describe, expect, it } from 'vitest';
import { APP, DUAL_STACK_VPC, freshAccount, IPV4_VPC, OFFICE, postgres, tcp } from '../fresh-account.js';
import {
  followFirstStep,
  guarded,
  HOUR,
  lastAlert,
  MINUTE,
  SETTINGS,
  subnets,
  sweep,
  told,
  withDelays,
  written,
} from './scene.js';

const RESTORED = 'restored: empty-group';

describe('the whole story', () => {
  async function failThenAdd(added, delays: number[]) {
    const account = await guarded();
    const db = await account.group({ ingress: subnets(2) });
    await account.terraform.replace(db, [...subnets(2), postgres('10.1.0.0/33')]);
    await withDelays(account, delays, () => account.person.authorize(db, [added]));
    await account.advance(MINUTE);
    return { account, db };
  }

  it('waits for the event of a new rule on the same port, and then restores', async () => {
    const { account, db } = await failThenAdd(postgres(APP), [2 * MINUTE]);
    expect([told(account), written(account)]).toEqual([[], []]);
    await account.settle();
    expect([db.ingress(), told(account)]).toEqual([[...subnets(2), postgres(APP)], ['restored: failed-replace']]);
  });

  it('alerts after five minutes without that event', async () => {
    const { account } = await failThenAdd(postgres(APP), []);
    await account.advance(4 * MINUTE - 10);
    expect(told(account)).toEqual([]);
    await account.advance(20);
    expect([told(account), written(account)]).toEqual([['alerted: failed-replace [unknown-caller]'], []]);
  });

  it('does not wait for a rule on another port', async () => {
    const { db } = await failThenAdd(tcp(8080, APP), []);
    expect(db.ingress()).toEqual([...subnets(2), tcp(8080, APP)]);
  });

  it('keeps out a rule that appeared within the hour, and whose owner is not known', async () => {
    const account = await guarded();
    const db = await account.group({ ingress: subnets(2) });
    await withDelays(account, [], () => account.ci.authorize(db, [tcp(8080, APP)]));
    await sweep(account);
    await account.advance(HOUR / 2);
    await account.person.wipe(db);
    await account.settle();
    expect([db.ingress(), told(account, db)]).toEqual([subnets(2), ['partly-restored: empty-group [unknown-caller]']]);
  });
});

describe('a peer that a script added', () => {
  it.each([
    ['a private range', IPV4_VPC, '172.16.0.0/20', RESTORED],
    ['a shared range', IPV4_VPC, '100.64.1.0/24', RESTORED],
    ['a public range', IPV4_VPC, OFFICE, 'alerted: empty-group [unvouched]'],
    ["a range of the group's own VPC", DUAL_STACK_VPC, '2001:db8:1:2::/64', RESTORED],
    ['a range of another VPC', IPV4_VPC, '2001:db8:1:2::/64', 'alerted: empty-group [unvouched]'],
  ])('is judged after a wipe if it is %s', async (_what, vpcId, peer, alert) => {
    const account = await guarded();
    const db = await account.group({ vpcId, ingress: [postgres(peer)] }, account.ci);
    await account.person.wipe(db);
    await account.settle();
    expect(told(account)).toEqual([alert]);
  });
});

describe('a public peer from before the first sweep', () => {
  it('comes back if it is a range or a prefix list, and not if it is a single address', async () => {
    const account = await freshAccount({ deploy: false });
    const vouched = [postgres(OFFICE), postgres(account.ec2.groups.network.addPrefixList(5))];
    const db = account.seed({ ingress: [...vouched, postgres('192.0.2.7/32')] });
    await account.deploy(SETTINGS);
    await account.settle();
    await account.person.wipe(db);
    await account.settle();
    expect([db.ingress(), told(account, db)]).toEqual([vouched, ['partly-restored: empty-group [unvouched]']]);
  });
});

describe('a session whose wipe was undone', () => {
  async function overrule() {
    const account = await guarded();
    const db = await account.group({ ingress: subnets(3) });
    await account.ci.wipe(db);
    await account.advance(MINUTE);
    expect(told(account)).toEqual([RESTORED]);
    return { account, db };
  }

  it.each([
    ['adds other rules', subnets(2, 10), subnets(4, 10).filter((_, index) => index !== 2)],
    ['is rejected because of ours', subnets(2), subnets(1, 13)],
  ])('gets one further alert, with the undo, when it %s', async (_what, asked, left) => {
    const { account, db } = await overrule();
    await account.ci.authorize(db, asked);
    await account.advance(MINUTE);
    await account.ci.authorize(db, subnets(1, 13));
    await account.settle();
    const [{ incidentId }] = account.alerts();
    expect(account.alerts()).toMatchObject([{ outcome: 'restored' }, { incidentId, mayBeUnwanted: true }]);
    expect(account.emails()[1].body.match(/may have been unwanted/g)).toHaveLength(1);
    await followFirstStep(account);
    expect(db.ingress()).toEqual(left);
  });

  it.each([
    ['someone else adds a rule', 'person', 0, 'ingress'],
    ['it adds a rule in the other direction', 'ci', 0, 'egress'],
    ['it adds a rule after the probation', 'ci', 5 * MINUTE, 'ingress'],
  ])('gets none when %s', async (_what, who, seconds, direction) => {
    const { account, db } = await overrule();
    await account.advance(seconds);
    await account[who].authorize(db, subnets(1, 10), direction);
    await account.settle();
    expect(lastAlert(account).outcome).toBe('restored');
  });
});
