import { describe, expect, it } from 'vitest';
import { CLEAN, DESTROY, DUPLICATE, data, FAILING, MIXED, replayer } from './recorded-applies.js';
import { told, written } from './scene.js';

const PACES = [
  ['at their recorded pace', undefined],
  ['two minutes apart', 120],
] as const;

describe.skipIf(!data)('recorded OpenTofu applies', () => {
  it.each(PACES)('create, add an address and redescribe unremarked, %s', async (_pace, gap) => {
    const { account, applyAll } = await replayer();
    await applyAll(CLEAN, gap);
    await account.settle();
    expect([told(account), written(account)]).toEqual([[], []]);
  });

  it('destroy unremarked', async () => {
    const { account, groups, applyAll } = await replayer();
    await applyAll(['01-create', DESTROY]);
    await account.settle();
    expect([...groups.values()].map(({ exists }) => exists)).toEqual([false, false, false]);
    expect([told(account), written(account)]).toEqual([[], []]);
  });

  it('end, at their recorded pace, with the emptied group restored and no conflict', async () => {
    const { account, groups, applyAll } = await replayer();
    await applyAll([...CLEAN, DUPLICATE, ...MIXED]);
    const before = new Set(groups.get('sep')?.ingress());
    await applyAll([FAILING]);
    await account.settle();
    expect(new Set(groups.get('sep')?.ingress())).toEqual(before);
    expect(told(account, groups.get('sep'))[0]).toContain('duplicate-peer');
    expect(told(account, groups.get('sep')).at(-1)).toMatch(/^restored: .*failed-replace$/);
    expect(told(account, groups.get('inline'))).toEqual([]);
    expect(written(account)).toEqual(['AuthorizeIngress']);
  });

  it('show the duplicate, the conflict and the failed replace, two minutes apart', async () => {
    const { account, groups, applyAll } = await replayer();
    await applyAll([...CLEAN, DUPLICATE, ...MIXED], 120);
    const before = new Set(groups.get('sep')?.ingress());
    await applyAll([FAILING], 120);
    await account.settle();
    expect(new Set(groups.get('sep')?.ingress())).toEqual(before);
    expect(told(account)).toEqual([
      'alerted: duplicate-peer',
      'alerted: ownership-conflict',
      expect.stringMatching(/^restored: .*failed-replace$/),
    ]);
    expect(written(account)).toEqual(['AuthorizeIngress']);
  });
});
