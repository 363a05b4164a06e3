import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  block,
  change,
  configured,
  newGroup,
  newRule,
  plan,
  refers,
  rule,
  unchanged,
} from '../../bench/plans/plans.js';
import { APP, WORLD } from './inputs.js';
import { reported, run, scratch } from './running.js';
import { db, OTHER, PG, pg, SG } from './terraform-cast.js';

const { folder, saved } = scratch();

function project(name, files) {
  for (const [path, text] of Object.entries(files)) saved(`${name}/${path}`, text);
  return join(folder, name);
}
const placesOf = ({ findings }, source) => findings.map(({ file, line }) => `${relative(source, file)}:${line}`);

describe('--source', () => {
  const source = project('places', {
    'main.tf': `\ufeff# resource "aws_security_group_rule" "pg" {}\r\nmodule "app" {\r\n  source = "./modules/app"\r\n}\r\nmodule "vendor" {\r\n  source = "acme/sg/aws"\r\n}\r\n`,
    'db.tf': `locals {\n  text = <<EOT\nresource "aws_security_group_rule" "pg" {\nEOT\n}\nresource "aws_security_group" "db" {}\n\nresource aws_security_group_rule pg {\n  to_port = provider::acme::port("pg")\n}\n`,
    'db_override.tf': 'resource "aws_security_group_rule" "pg" {}\n',
    'modules/app/rules.tofu': '\n\nresource "aws_security_group_rule" "pg" {}\n',
    'modules/app/rules.tf': 'resource "aws_security_group_rule" "pg" {}\n',
  });

  it.each([
    ['a resource', [unchanged(PG, rule(22, WORLD))], 'db.tf:8'],
    ['an instance in a module', [unchanged(`module.app["a.b"].${PG}[0]`, rule(22, WORLD))], 'modules/app/rules.tofu:3'],
    ['the call of a downloaded module', [unchanged(`module.vendor.${PG}`, rule(22, WORLD))], 'main.tf:5'],
    ['the group of a deleted resource', [db(block(5432, APP)), change(OTHER, { before: pg(APP) })], 'db.tf:6'],
  ])('gives the file and line of %s', async (_, changes, place) => {
    expect(placesOf(await reported([saved('plan.json', plan(changes))], { source }), source)).toEqual([place]);
  });

  it.each([
    ['does not exist', join(source, 'db.tf', 'missing')],
    ['is not a folder', join(source, 'db.tf')],
    ['has no .tf file', join(source, 'modules')],
    ['declares none of the groups and rules', project('other', { 'main.tf': 'resource "aws_vpc" "main" {}' })],
    ['is not UTF-8', project('wide', { 'main.tf': Buffer.from('\ufefflocals {}', 'utf16le') })],
  ])('says when it %s', async (cause, source) => {
    const result = await run([saved('plan.json', plan([db()]))], { source });
    expect(result).toEqual({ code: 2, out: '', error: expect.stringContaining(cause) });
  });
});

describe('a local, with --source,', () => {
  const WEB = 'aws_security_group.web';
  const judged = (name, locals, reference) => {
    const resources = [
      configured(PG, { security_group_id: refers(reference) }),
      configured(OTHER, { security_group_id: refers(`${SG}.id`, SG) }),
    ];
    const file = saved(
      'plan.json',
      plan([newGroup(SG), newGroup(WEB), newRule(PG, 80, APP), newRule(OTHER, 80, APP)], { resources }),
    );
    return reported([file], {
      source: project(name, { 'main.tf': `resource "aws_security_group" "db" {}\nlocals {\n${locals}\n}\n` }),
    });
  };
  const both = `{ db = ${SG}.id, "web" = ${WEB}.id }`;

  it.each([
    ['the group', `id = ${SG}.id`, 'local.id', 1, 0],
    ['another local', `id = local.inner\ninner = var.create ? concat(${SG}.*.id, [""])[0] : var.id`, 'local.id', 1, 0],
    ['a member that is the group', `ids = ${both}`, 'local.ids.db', 1, 0],
    ['a member that is another group', `ids = ${both}`, 'local.ids["web"]', 0, 0],
    ['an item of a list', `ids = [${WEB}.id, ${SG}.id]`, 'local.ids[1]', 1, 0],
    ['either of two groups', `id = var.db ? ${SG}.id : ${WEB}.id`, 'local.id', 0, 1],
    ['itself', 'id = local.id', 'local.id', 0, 1],
  ])('may stand for %s', async (name, locals, reference, duplicates, unread) => {
    const report = await judged(name, locals, reference);
    expect([report.findings.length, report.unresolved.length]).toEqual([duplicates, unread]);
  });

  it('is followed in a downloaded module', async () => {
    const source = project('installed', {
      'main.tf': 'module "sg" {\n  source = "acme/sg/aws"\n}\n',
      '.terraform/modules/modules.json': { Modules: [{ Key: 'sg', Dir: '.terraform/modules/sg' }] },
      '.terraform/modules/sg/main.tf': `locals {\n  id = ${SG}.id\n}\n`,
    });
    const module = { resources: [configured(PG, { security_group_id: refers('local.id') })] };
    const changes = [newGroup(`module.sg.${SG}`), newRule(`module.sg.${PG}`, 22, WORLD)];
    const report = await reported([saved('plan.json', plan(changes, { module_calls: { sg: { module } } }))], {
      source,
    });
    expect(report).toMatchObject({ findings: [{ group: `module.sg.${SG}`, line: 1 }], unresolved: [] });
  });
});
