import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { APP, OFFICE, postgres, VPN } from '../fresh-account.js';
import { openTofuProject, peersOf } from './opentofu.js';
import { inlineRule, ruleList, ruleResource, securityGroup, singleRule } from './opentofu-code.js';
import { run } from './programs.js';

const start = openTofuProject();
const PROGRAM = resolve('dist/cli/main.js');

/** A project, with our command line beside OpenTofu. */
async function pipeline() {
  const project = await start();
  const { shell, write, tofu } = project;
  const guardrail = (...args) =>
    new Promise((done) => {
      const options = { ...shell, env: { ...process.env, ...shell.env } };
      execFile(process.execPath, [PROGRAM, ...args], options, (failure, out, error) =>
        done({ code: failure?.code ?? 0, out, error }),
      );
    });
  const savePlan = async (...flags) => {
    await tofu('plan', '-out=tfplan', ...flags);
    write('plan.json', await tofu('show', '-json', 'tfplan'));
  };
  /** Does what `imports` says. `takeOut` edits the code, given the addresses that are to leave it. */
  const followImports = async (takeOut) => {
    await savePlan();
    const { code, out, error } = await guardrail('imports', 'plan.json', '--live');
    expect(code, error).toBe(0);
    write('imports.tf', out);
    await tofu('fmt', '-check', 'imports.tf');
    takeOut(/out of the code.*: (.*)/.exec(error)?.[1].split(', ') ?? []);
    for (const line of error.match(/(?<=^ {5}).*/gm)) {
      await run('sh', ['-c', line.replace(/^tofu apply$/, '$& -auto-approve')], shell);
    }
    expect(await tofu('plan', '-detailed-exitcode')).toContain('No changes.');
  };
  return { ...project, guardrail, savePlan, followImports };
}

// One project holds every form, because each run of OpenTofu takes about ten seconds.
it('run restores each form of rule before any event, and imports then leads to a clean plan without a Revoke', async () => {
  const { account, apply, edit, group, guardrail, savePlan, followImports } = await pipeline();
  const bare = ['grown', 'same', 'single'].map((name) => securityGroup(name));
  const singles = (more = {}) => [
    singleRule('single', 'ingress', OFFICE, more),
    singleRule('single', 'egress', APP, more),
  ];
  const lists = (ranges) => ['grown', 'same'].map((name) => ruleList(name, ranges));
  await apply(...bare, securityGroup('inline', inlineRule([OFFICE, VPN])), ...lists([VPN, OFFICE]), ...singles());
  const groups = ['inline', 'grown', 'same', 'single'].map(group);
  const [inline, grown, same, single] = groups;
  for (const each of groups) each.setInUse(true);
  await account.settle();

  // EC2 rejects a range that is twice in one request, and an apostrophe in a description.
  const twice = securityGroup(
    'inline',
    inlineRule([OFFICE, VPN], { description: 'staff' }),
    inlineRule([OFFICE], { description: 'office' }),
  );
  edit(...bare, twice, ...lists([VPN, OFFICE, APP, OFFICE]), ...singles({ description: "Ann's" }));
  await savePlan(
    ...['ingress', 'egress'].map((direction) => `-replace=aws_vpc_security_group_${direction}_rule.single`),
  );
  const predicted = JSON.parse((await guardrail('check', 'plan.json', '--source', '.', '--json')).out).findings;
  expect(predicted.filter(({ check }) => check === 'failed-replace')).toMatchObject(Array(5).fill({ file: 'main.tf' }));

  account.forget();
  const delivered = [];
  account.events.delays = () => {
    delivered.push(account.clock.now() + 45_000);
    return [45];
  };
  const { code, error } = await guardrail('run', '--plan', 'plan.json', '--', 'tofu', 'apply', 'tfplan');
  expect(code).toBe(1);
  expect(error).toContain('same permission');
  for (const { id } of groups) expect(error).toContain(`${id}: 2 rules restored.`);
  for (const each of [inline, grown, same]) expect(peersOf(each)).toEqual(new Set([OFFICE, VPN]));
  const writes = account.writes();
  expect(writes.map(({ who }) => who)).toEqual(Array(5).fill('control'));
  expect(Math.max(...writes.map(({ at }) => at))).toBeLessThan(Math.min(...delivered));

  await account.settle();
  expect(account.writes()).toEqual(writes);
  expect(
    account
      .alerts()
      .map(({ outcome, groupId }) => `${outcome} ${groupId}`)
      .sort(),
  ).toEqual(groups.map(({ id }) => `restored ${id}`).sort());

  account.forget();
  const fixed = [
    ...bare,
    securityGroup('inline', inlineRule([VPN, APP]), inlineRule([OFFICE], { description: 'office' })),
    ruleList('same', [OFFICE, VPN]),
    ...singles({ description: 'Ann' }),
  ];
  edit(...fixed, ruleList('grown', [VPN, OFFICE, APP]));
  await followImports((addresses) => {
    expect(addresses).toEqual(['aws_security_group_rule.grown']);
    edit(...fixed);
  });
  await account.settle();
  for (const each of [inline, grown]) expect(peersOf(each)).toEqual(new Set([OFFICE, VPN, APP]));
  expect([single.ingress(), single.egress()]).toMatchObject([[{ peer: OFFICE, description: 'Ann' }], [{ peer: APP }]]);
  expect([account.requests({ action: /^Revoke/ }), account.writes(), account.alerts()]).toEqual([[], [], []]);
});

it('imports also serves a state with old ids, a change of resource type and every kind of peer', async () => {
  const { account, apply, edit, group, guardrail, savePlan, followImports } = await pipeline();
  const app = await account.group();
  const list = account.ec2.groups.network.addPrefixList(1);
  const bare = ['restored', 'retyped', 'kinds'].map((name) => securityGroup(name));
  const kinds = (...ranges) => {
    const inGroup = 'security_group_id = aws_security_group.kinds.id';
    const all = { protocol: '-1', from_port: 0, to_port: 0, description: 'all' };
    return [
      ruleResource(
        'all',
        { ...all, cidr_blocks: [VPN, ...ranges], ipv6_cidr_blocks: ['2001:db8::/32'], prefix_list_ids: [list] },
        inGroup,
      ),
      ruleResource('ping', { protocol: 'icmp', from_port: 8, to_port: -1, cidr_blocks: [OFFICE, ...ranges] }, inGroup),
    ];
  };
  const fromApp = (label) =>
    ruleResource(
      label,
      { protocol: 'tcp', from_port: 80, to_port: 90, source_security_group_id: app.id },
      'security_group_id = aws_security_group.kinds.id',
    );
  const fromItself = (label) => [
    ruleResource(
      `${label}_self`,
      { protocol: 'tcp', from_port: 1, to_port: 1, self: true },
      'security_group_id = aws_security_group.kinds.id',
    ),
    ruleResource(
      `${label}_id`,
      { protocol: 'tcp', from_port: 2, to_port: 2 },
      ...['', 'source_'].map((start) => `${start}security_group_id = aws_security_group.kinds.id`),
    ),
  ];
  const kept = [...bare, singleRule('restored', 'ingress', OFFICE)];
  await apply(...kept, ruleList('retyped', [VPN]), ...kinds(), fromApp('old'), ...fromItself('old'));
  await account.person.replace(group('restored'), [postgres(OFFICE)]);
  account.forget();

  const next = [...kept, singleRule('retyped', 'ingress', VPN), fromApp('renamed'), ...fromItself('renamed')];
  edit(...next, ...kinds(APP));
  await savePlan();
  expect((await guardrail('check', 'plan.json')).out).toMatch(
    /takes over 1 ingress rule from aws_security_group_rule\.retyped.*\n.*sg-guardrail imports/,
  );
  await followImports((addresses) => {
    expect(addresses).toEqual(['aws_security_group_rule.all', 'aws_security_group_rule.ping']);
    edit(...next);
  });
  expect(account.requests({ action: /^Revoke/ })).toEqual([]);
  expect(group('kinds').ingress()).toHaveLength(9);
});
