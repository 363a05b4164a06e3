import { isDeepStrictEqual } from 'node:util';
import { DIRECTIONS, type Direction } from '../../../core/rules/rule.js';
import { BadInput } from '../../../files/bad-input.js';
import type { Allowance } from '../allowance.js';
import type { Change, Reading } from '../model.js';
import { notRead, readResources } from './provider.js';
import type { Kind, ReadOptions, Resource } from './provider-resource.js';
import { type Block, type Instance, isMarked, parsePlan } from './terraform-plan.js';
import { type References, references, type Source } from './terraform-references.js';
import { type Attributes, isRecord, textOf, Unknown } from './values.js';

const KINDS = new Map<string, Kind>([
  ['managed aws_security_group', 'group'],
  ['managed aws_default_security_group', 'group'],
  ['data aws_security_group', 'group-lookup'],
  ['managed aws_security_group_rule', 'rule'],
  ['managed aws_vpc_security_group_ingress_rule', 'ingress-rule'],
  ['managed aws_vpc_security_group_egress_rule', 'egress-rule'],
  ['managed aws_vpc_security_group_rules_exclusive', 'exclusive'],
  ['managed aws_ec2_managed_prefix_list', 'prefix-list'],
  ['data aws_ec2_managed_prefix_list', 'prefix-list-lookup'],
  ['data aws_prefix_list', 'prefix-list-lookup'],
  ['managed aws_ec2_managed_prefix_list_entry', 'prefix-list-entry'],
  ['managed aws_vpc', 'vpc'],
  ['managed aws_default_vpc', 'vpc'],
  ['data aws_vpc', 'vpc'],
  ['managed aws_vpc_ipv6_cidr_block_association', 'vpc-ipv6'],
]);

const NOT_READ = /^awscc_ec2_security_group(_ingress|_egress)?$/;

const CHANGES = new Map<string, Change>([
  ['no-op', 'none'],
  ['read', 'none'],
  ['forget', 'none'],
  ['create', 'create'],
  ['create,forget', 'create'],
  ['forget,create', 'create'],
  ['update', 'update'],
  ['delete', 'delete'],
  ['delete,create', 'delete-then-create'],
  ['create,delete', 'create-then-delete'],
]);

const ID_ATTRIBUTES = ['security_group_id', 'source_security_group_id', 'referenced_security_group_id', 'vpc_id'];
const UNKNOWN = new Unknown('is not known until apply');

/** `terraform show -json` or `tofu show -json`, of a plan or of a state. */
export function readTerraform(value: unknown, file: string, allowance: Allowance, options: ReadOptions): Reading {
  const plan = parsePlan(value);
  const links = references(plan, allowance, options.source);
  const newGroups = plan.instances.filter(
    (each) => kindOf(each) === 'group' && each.change.after && !each.change.after.id,
  );
  const vpcs = new Map(plan.instances.filter((each) => kindOf(each) === 'vpc').map((each) => [idOf(each), each]));

  /** `aws_default_security_group` adopts the group that rules may also name through its VPC. */
  const ownId = (instance: Instance): string => {
    if (instance.type !== 'aws_default_security_group' || instance.change.after?.id) return idOf(instance);
    const vpc = vpcs.get(textOf(instance.change.after?.vpc_id) ?? symbolOf(instance, 'vpc_id') ?? '');
    if (!vpc) return instance.address;
    return textOf(vpc.change.after?.default_security_group_id) ?? `${vpc.address}.default_security_group_id`;
  };

  const symbolOf = (instance: Instance, attribute: string): string | undefined => {
    const source = links.sourceOf(instance, attribute);
    if (!source) return undefined;
    if (attribute === 'vpc_id') return isIdOf(source, 'vpc') ? source.instance.address : undefined;
    if (isIdOf(source, 'group')) return ownId(source.instance);
    return source.path.endsWith('security_group_id') ? `${source.instance.address}.${source.path}` : undefined;
  };

  const listOf = (instance: Instance, attribute: string): string | undefined => {
    const source = links.sourceOf(instance, attribute);
    return source && isIdOf(source, 'prefix-list') ? source.instance.address : undefined;
  };

  /** Where there are several new groups, `lookup(local.groups, "a")` and `lookup(local.groups, "b")` look the same. */
  const unknownGroup = (instance: Instance): Unknown =>
    new Unknown(UNKNOWN.why, newGroups.length > 1 ? undefined : links.localOf(instance, 'security_group_id'));

  const resources = plan.instances.flatMap((instance): Resource[] => {
    const kind = kindOf(instance);
    if (!kind) return [];
    const { actions, before, after, after_unknown } = instance.change;
    const change = CHANGES.get(actions.join());
    if (!change) throw new BadInput(`plans an action that check does not know for ${instance.address}: ${actions}.`);
    // What Terraform only forgets stays in AWS.
    const next = after ? (withUnknowns(after, after_unknown) as Attributes) : change === 'none' ? before : undefined;
    if (next && after) {
      next.id = ownId(instance);
      if (next.source_security_group_id === UNKNOWN && !namesSource(next, links.blockOf(instance)))
        next.source_security_group_id = null;
      for (const name of ID_ATTRIBUTES) if (next[name] === UNKNOWN) next[name] = symbolOf(instance, name) ?? UNKNOWN;
      if (next.security_group_id === UNKNOWN) next.security_group_id = unknownGroup(instance);
      for (const name of ['prefix_list_id', 'prefix_list_ids']) linkList(next, name, () => listOf(instance, name));
      for (const direction of DIRECTIONS) {
        for (const block of [next[direction]].flat().filter(isRecord)) {
          linkPeers(block, change, () => symbolOf(instance, direction));
          linkList(block, 'prefix_list_ids', () => listOf(instance, direction));
        }
      }
    }
    const inline = kind === 'group' ? DIRECTIONS.filter((each) => isInline(instance, change, each, links)) : [];
    const place = { file, address: instance.address, movedFrom: instance.previous_address };
    const about = {
      secret: isSecret(instance, kind),
      forgets: actions.includes('forget'),
      isDefaultGroup: instance.type === 'aws_default_security_group',
    };
    return [
      {
        kind,
        tool: 'terraform',
        place,
        change,
        before: before ?? undefined,
        after: next ?? undefined,
        inline,
        ...about,
      },
    ];
  });
  const others = plan.instances.filter(
    ({ mode, type, change }) => mode === 'managed' && change.after && NOT_READ.test(type),
  );
  const deferred = plan.deferred.filter(({ type }) => !type || KINDS.has(`managed ${type}`) || NOT_READ.test(type));
  const reason = 'The plan defers this resource, so its change is not known. Check the next plan too.';
  return {
    ...readResources(resources, allowance, options),
    unresolved: [
      ...others.map(({ address }) => notRead({ file, address })),
      ...deferred.map(({ address }) => ({ file, address, reason })),
    ],
  };
}

function kindOf({ mode, type }: Instance): Kind | undefined {
  return KINDS.get(`${mode} ${type}`);
}

function idOf({ change, address }: Instance): string {
  return textOf(change.after?.id) ?? address;
}

function isIdOf({ instance, path }: Source, kind: 'group' | 'vpc' | 'prefix-list'): boolean {
  return (path === 'id' || path === '') && (kindOf(instance)?.startsWith(kind) ?? false);
}

function withUnknowns(value: unknown, marks: unknown): unknown {
  if (marks === true) return UNKNOWN;
  if (Array.isArray(value)) return value.map((item, at) => withUnknowns(item, Array.isArray(marks) && marks[at]));
  if (!isRecord(value)) return value;
  const marked = Object.entries(isRecord(marks) ? marks : {}).map(([key, inner]) => [
    key,
    withUnknowns(value[key], inner),
  ]);
  return { ...value, ...Object.fromEntries(marked) };
}

/** The provider computes `source_security_group_id`, so it is also unknown in a new rule that does not use it. */
function namesSource(rule: Attributes, block: Block | undefined): boolean {
  const others = [rule.cidr_blocks, rule.ipv6_cidr_blocks, rule.self].flat().some(Boolean);
  return (
    !others &&
    (block ? block.expressions?.source_security_group_id !== undefined : ![rule.prefix_list_ids].flat().some(Boolean))
  );
}

function linkPeers(block: Attributes, change: Change, symbol: () => string | undefined): void {
  const id = block.security_groups === UNKNOWN && symbol();
  // One unknown id hides the rest of its set. In an update, those must not look as if they were dropped.
  if (id) block.security_groups = change === 'update' ? [id, UNKNOWN] : [id];
}

function linkList(block: Attributes, name: string, symbol: () => string | undefined): void {
  const value = block[name];
  if (value === UNKNOWN && name === 'prefix_list_id') block[name] = symbol() ?? UNKNOWN;
  if (Array.isArray(value)) block[name] = value.map((id) => (id === UNKNOWN && symbol()) || id);
}

/** `ingress` and `egress` are computed too: a group that declares neither still shows whatever rules EC2 holds. */
function isInline(instance: Instance, change: Change, direction: Direction, links: References): boolean {
  const { before, after, after_unknown } = instance.change;
  const written = links.blockOf(instance)?.expressions?.[direction];
  const declared = written !== undefined && !(isRecord(written) && written.constant_value === null);
  if (!Array.isArray(after?.[direction])) return declared && isMarked(after_unknown, direction);
  // A plan's configuration leaves out `dynamic` blocks. Only a list that is set or changed gives them away.
  if (change !== 'none' && change !== 'update') return true;
  if (!isDeepStrictEqual(before?.[direction], after[direction])) return true;
  return declared && !isIgnored(written, after[direction]);
}

/** With `ignore_changes`, the plan keeps more peers than the configuration lists. */
function isIgnored(written: NonNullable<Block['expressions']>[string], planned: unknown[]): boolean {
  const peers = (blocks: unknown[]): number =>
    blocks
      .filter(isRecord)
      .flatMap((block) =>
        Object.values(block).flatMap((value) => (Array.isArray(value) || value === true ? value : [])),
      ).length;
  return isRecord(written) && Array.isArray(written.constant_value) && peers(planned) > peers(written.constant_value);
}

function isSecret({ change }: Instance, kind: Kind): boolean {
  return [change.before_sensitive, change.after_sensitive].some((marks) =>
    kind === 'group'
      ? DIRECTIONS.some((direction) => isMarked(marks, direction))
      : isMarked(isRecord(marks) ? { ...marks, tags: false, tags_all: false } : marks),
  );
}
