import { DIRECTIONS } from '../../../core/rules/rule.js';
import type { Allowance } from '../allowance.js';
import type { Reading } from '../model.js';
import { notRead, readResources } from './provider.js';
import type { Kind, ReadOptions, Resource } from './provider-resource.js';
import type { Stack, State, Transition } from './pulumi-steps.js';
import { type Attributes, isRecord, Unknown } from './values.js';

const KINDS = new Map<string, Kind>([
  ['aws:ec2/securityGroup:SecurityGroup', 'group'],
  ['aws:ec2/defaultSecurityGroup:DefaultSecurityGroup', 'group'],
  ['aws:ec2/securityGroupRule:SecurityGroupRule', 'rule'],
  ['aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule', 'ingress-rule'],
  ['aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule', 'egress-rule'],
  ['aws:ec2/managedPrefixList:ManagedPrefixList', 'prefix-list'],
  ['aws:ec2/managedPrefixListEntry:ManagedPrefixListEntry', 'prefix-list-entry'],
  ['aws:ec2/vpc:Vpc', 'vpc'],
  ['aws:ec2/defaultVpc:DefaultVpc', 'vpc'],
  ['aws:ec2/vpcIpv6CidrBlockAssociation:VpcIpv6CidrBlockAssociation', 'vpc-ipv6'],
]);

const NOT_READ = /^aws-native:ec2:SecurityGroup(Ingress|Egress)?$|:SecurityGroupRulesExclusive$/;

// How Pulumi writes a value that a preview does not know, and the key that marks a secret.
const UNKNOWN_MARK = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';
const SIGNATURE_KEY = '4dabf18193072939515e22adb298388d';
const UNKNOWN = new Unknown('is not known until the update runs');
const SECRET = new Unknown('is a secret');

/** The names under which an id can be, at any depth of a resource's inputs. */
const ID_NAMES = /^(vpcId|prefixListIds?|securityGroups|(source|referenced)?[sS]ecurityGroupId)$/;

export function readPulumi(
  { transitions, hidden }: Stack,
  file: string,
  allowance: Allowance,
  options: ReadOptions,
): Reading {
  const changed = new Map(transitions.filter(({ change }) => change !== 'none').map((each) => [each.urn, each]));
  const resources = transitions.flatMap((transition): Resource[] => {
    const { urn, change, old, next, forgets } = transition;
    const found = kindOf(transition);
    if (!found) return [];
    const kind = found === 'group' && next?.external ? 'group-lookup' : found;
    const isNew = change.includes('create');
    const outputs = (next?.external || kind === 'vpc') && !isNew ? { ...old?.outputs, ...next?.outputs } : {};
    const id = (!isNew && (old?.id || next?.id)) || urn;
    const after =
      next && attributesOf({ ...outputs, ...next.inputs, id }, (input, name) => sourceOf(next, input, name, changed));
    const before =
      old && attributesOf({ ...old.inputs, ...(kind === 'group' && old.outputs), id: old.id || urn }, () => undefined);
    // An empty list that never held anything revokes nothing.
    const inline = DIRECTIONS.filter(
      (each) => next?.inputs?.[each] && [old, next].some((state) => isFilled(state?.inputs?.[each])),
    );
    const place = { file, address: urn };
    const about = {
      secret: false,
      partial: hidden > 0,
      forgets,
      isDefaultGroup: next?.type.endsWith(':DefaultSecurityGroup'),
    };
    return [{ kind, tool: 'pulumi', place, change, before, after, inline, ...about }];
  });
  const reason = `The preview leaves out unchanged resources (${hidden}). Run \`pulumi preview --json --show-sames\`.`;
  const unresolved = [
    ...(hidden > 0 ? [{ file, address: 'steps', reason }] : []),
    ...transitions
      .filter(({ next }) => NOT_READ.test(next?.type ?? ''))
      .map(({ urn }) => notRead({ file, address: urn })),
  ];
  return { ...readResources(resources, allowance, options), unresolved };
}

function kindOf({ old, next }: Transition): Kind | undefined {
  return KINDS.get((next ?? old)?.type ?? '');
}

/** The one new group, prefix list or VPC that an unknown input can come from. */
function sourceOf(state: State, input: string, name: string, changed: Map<string, Transition>): string | undefined {
  const wanted = name === 'vpcId' ? 'vpc' : name.startsWith('prefixList') ? 'prefix-list' : 'group';
  const dependencies = (state.propertyDependencies?.[input] ?? []).flatMap((urn) => changed.get(urn) ?? []);
  // A component's VPC id depends on its subnets and routes too.
  const [source, other] = dependencies.filter((each) => wanted !== 'vpc' || kindOf(each) === 'vpc');
  return source && !other && kindOf(source) === wanted && source.change.includes('create') ? source.urn : undefined;
}

function isFilled(list: unknown): boolean {
  return [list ?? []].flat().length > 0;
}

function attributesOf(properties: Attributes, source: (input: string, name: string) => string | undefined): Attributes {
  const convert = (value: unknown, name: string, input: string): unknown => {
    if (value === UNKNOWN_MARK) return (ID_NAMES.test(name) && source(input, name)) || UNKNOWN;
    if (value === '[secret]' || (isRecord(value) && SIGNATURE_KEY in value)) return SECRET;
    if (Array.isArray(value)) return value.map((item) => convert(item, name, input));
    return isRecord(value) && !name.startsWith('tags') ? renamed(value, input) : value;
  };
  const renamed = (record: Attributes, input?: string): Attributes =>
    Object.fromEntries(
      Object.entries(record).map(([name, value]) => [
        name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
        convert(value, name, input ?? name),
      ]),
    );
  return renamed(properties);
}
