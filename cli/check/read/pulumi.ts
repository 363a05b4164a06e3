import { z } from 'zod';
import { groupBy } from '../../../functions/rules/buckets.js';
import { DIRECTIONS } from '../../../functions/rules/rule.js';
import { BadInput, shaped } from '../bad-input.js';
import type { Change, Reading } from '../model.js';
import { type Kind, type Resource, readResources } from './provider.js';
import { type Attributes, isRecord, Unknown } from './values.js';

const KINDS = new Map<string, Kind>([
  ['aws:ec2/securityGroup:SecurityGroup', 'group'],
  ['aws:ec2/defaultSecurityGroup:DefaultSecurityGroup', 'group'],
  ['aws:ec2/securityGroupRule:SecurityGroupRule', 'rule'],
  ['aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule', 'ingress-rule'],
  ['aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule', 'egress-rule'],
  ['aws:ec2/vpc:Vpc', 'vpc'],
  ['aws:ec2/defaultVpc:DefaultVpc', 'vpc'],
  ['aws:ec2/vpcIpv6CidrBlockAssociation:VpcIpv6CidrBlockAssociation', 'vpc-ipv6'],
]);

// How Pulumi writes a value that a preview does not know, and the key that marks a secret.
const UNKNOWN_MARK = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';
const SIGNATURE_KEY = '4dabf18193072939515e22adb298388d';
const UNKNOWN = new Unknown('is not known until the update runs');
const SECRET = new Unknown('is a secret');

const ID_INPUTS = ['securityGroupId', 'sourceSecurityGroupId', 'referencedSecurityGroupId', 'vpcId'];

const properties = z.record(z.string(), z.unknown()).nullish();
const stateSchema = z.object({
  urn: z.string().default(''),
  type: z.string(),
  id: z.string().optional(),
  inputs: properties,
  outputs: properties,
  propertyDependencies: z.record(z.string(), z.array(z.string()).nullable()).nullish(),
  /** Replaced, and waiting to be deleted. */
  delete: z.boolean().optional(),
  external: z.boolean().optional(),
  retainOnDelete: z.boolean().optional(),
});
type State = z.infer<typeof stateSchema>;

const stepSchema = z.object({
  op: z.string(),
  urn: z.string(),
  oldState: stateSchema.nullish(),
  newState: stateSchema.nullish(),
});
type Step = z.infer<typeof stepSchema>;

const exportSchema = z.object({ deployment: z.object({ resources: z.array(stateSchema).nullish() }) });
const previewSchema = z.object({
  steps: z.array(stepSchema).nullish(),
  diagnostics: z.array(z.object({ severity: z.string().optional() })).nullish(),
  changeSummary: z.object({ same: z.number().optional() }).nullish(),
});

interface Transition {
  urn: string;
  change: Change;
  old?: State;
  next?: State;
}

export function readPulumiExport(value: unknown, file: string): Reading {
  const states = shaped(exportSchema, value, 'Pulumi export').deployment.resources ?? [];
  const transitions = states
    .filter((state) => !state.delete)
    .map((state): Transition => ({ urn: state.urn, change: 'none', old: state, next: state }));
  return { ...readResources(resourcesOf(transitions, file, false)), unresolved: [] };
}

export function readPulumiPreview(value: unknown, file: string): Reading {
  const preview = shaped(previewSchema, value, 'Pulumi preview');
  if (preview.diagnostics?.some(({ severity }) => severity === 'error')) {
    throw new BadInput('is a preview that failed, so it lacks resources. Fix its errors and preview again.');
  }
  const steps = preview.steps ?? [];
  const hidden = (preview.changeSummary?.same ?? 0) - steps.filter(({ op }) => op === 'same').length;
  const transitions = [...groupBy(steps, ({ urn }) => urn)].map(([urn, own]) => transitionOf(urn, own));
  const reason = `The preview leaves out ${hidden} unchanged resources. Run \`pulumi preview --json --show-sames\`.`;
  return {
    ...readResources(resourcesOf(transitions, file, hidden > 0)),
    unresolved: hidden > 0 ? [{ file, address: 'steps', reason }] : [],
  };
}

/** A resource has several steps with `--refresh` or `--show-replacement-steps`. */
function transitionOf(urn: string, all: Step[]): Transition {
  const steps = all.some(({ op }) => op !== 'refresh') ? all.filter(({ op }) => op !== 'refresh') : all;
  const ops = steps.map(({ op }) => op);
  const old = steps.find(({ oldState }) => oldState)?.oldState ?? undefined;
  const next = steps.find(({ newState }) => newState)?.newState ?? undefined;
  if (ops.includes('replace') || ops.includes('create-replacement')) {
    const createsFirst = ops[0] === 'create-replacement' || (ops[0] === 'replace' && old?.delete);
    return { urn, change: createsFirst ? 'create-then-delete' : 'delete-then-create', old, next };
  }
  if (ops.includes('create')) return { urn, change: 'create', next };
  if (ops.includes('update')) return { urn, change: 'update', old, next };
  if (!next && ops.some((op) => op.startsWith('delete')) && !old?.retainOnDelete) return { urn, change: 'delete', old };
  return { urn, change: 'none', old: old ?? next, next: next ?? old };
}

function resourcesOf(transitions: Transition[], file: string, partial: boolean): Resource[] {
  const kindOf = ({ old, next }: Transition): Kind | undefined => KINDS.get((next ?? old)?.type ?? '');
  const fresh = new Map(
    transitions.filter(({ change }) => change.includes('create')).map((each) => [each.urn, kindOf(each)]),
  );

  /** The one new group or VPC that an unknown input can come from. */
  const source = (state: State, input: string): string | undefined => {
    const found = (state.propertyDependencies?.[input] ?? []).filter((urn) => fresh.has(urn));
    if (input !== 'vpcId') return found.length === 1 && fresh.get(found[0] ?? '') === 'group' ? found[0] : undefined;
    // A component's VPC id depends on its subnets and routes too.
    const vpcs = found.filter((urn) => fresh.get(urn) === 'vpc');
    return vpcs.length === 1 ? vpcs[0] : undefined;
  };

  return transitions.flatMap((transition): Resource[] => {
    const { urn, change, old, next } = transition;
    const found = kindOf(transition);
    if (!found) return [];
    const kind = found === 'group' && next?.external ? 'group-lookup' : found;
    const read = next?.external || kind === 'vpc';
    const outputs = read && !fresh.has(urn) ? { ...old?.outputs, ...next?.outputs } : {};
    const id = fresh.has(urn) ? urn : old?.id || next?.id || urn;
    const linked = ID_INPUTS.filter((input) => next?.inputs?.[input] === UNKNOWN_MARK).map((input) => [
      input,
      (next && source(next, input)) ?? UNKNOWN_MARK,
    ]);
    const after = next && attributesOf({ ...outputs, ...next.inputs, ...Object.fromEntries(linked), id });
    const before = old && attributesOf({ ...old.inputs, ...(kind === 'group' && old.outputs), id: old.id || urn });
    const inline = DIRECTIONS.filter(
      (each) => after?.[each] && (isFilled(next?.inputs?.[each]) || isFilled(old?.inputs?.[each])),
    );
    return [
      { kind, tool: 'pulumi', place: { file, address: urn }, change, before, after, inline, secret: false, partial },
    ];
  });
}

function isFilled(list: unknown): boolean {
  return [list ?? []].flat().length > 0;
}

function attributesOf(properties: Attributes): Attributes {
  return Object.fromEntries(
    Object.entries(properties).map(([key, value]) => [
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      key.startsWith('tags') && isRecord(value) && !(SIGNATURE_KEY in value) ? value : converted(value),
    ]),
  );
}

function converted(value: unknown): unknown {
  if (value === UNKNOWN_MARK) return UNKNOWN;
  if (value === '[secret]' || (isRecord(value) && SIGNATURE_KEY in value)) return SECRET;
  if (Array.isArray(value)) return value.map(converted);
  return isRecord(value) ? attributesOf(value) : value;
}
