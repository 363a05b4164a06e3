import * as z from 'zod';
import { groupBy } from '../../../core/group-by.js';
import { BadInput } from '../../../files/bad-input.js';
import type { Change } from '../model.js';
import { UNKNOWN_FORMAT } from './mistakes.js';
import { shaped } from './shaped.js';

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
export type State = z.infer<typeof stateSchema>;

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

const OPERATIONS =
  /^(same|update|replace|refresh|diff|remove-pending-replace|(create|read|import)(-replacement)?|(delete|discard)(-replaced)?)$/;

export interface Transition {
  urn: string;
  change: Change;
  old?: State;
  next?: State;
  /** With `retainOnDelete`, the resource leaves the state and stays in AWS. */
  forgets?: boolean;
}

export interface Stack {
  transitions: Transition[];
  /** How many unchanged resources are left out. */
  hidden: number;
}

export function parseExport(value: unknown): Stack {
  const states = shaped(exportSchema, value, 'Pulumi export').deployment.resources ?? [];
  const current = states.filter((state) => !state.delete);
  return {
    transitions: current.map((state) => ({ urn: state.urn, change: 'none', old: state, next: state })),
    hidden: 0,
  };
}

export function parsePreview(value: unknown): Stack {
  const preview = shaped(previewSchema, value, 'Pulumi preview');
  if (preview.diagnostics?.some(({ severity }) => severity === 'error')) {
    throw new BadInput('is a preview that failed, so it lacks resources. Fix its errors and preview again.');
  }
  if (!preview.steps && !preview.changeSummary) throw new BadInput(UNKNOWN_FORMAT);
  const steps = preview.steps ?? [];
  return {
    transitions: [...groupBy(steps, ({ urn }) => urn)].map(([urn, own]) => transitionOf(urn, own)),
    hidden: Math.max(0, (preview.changeSummary?.same ?? 0) - steps.filter(({ op }) => op === 'same').length),
  };
}

/** A resource has several steps with `--refresh` or `--show-replacement-steps`. */
function transitionOf(urn: string, all: Step[]): Transition {
  const steps = all.some(({ op }) => op !== 'refresh') ? all.filter(({ op }) => op !== 'refresh') : all;
  const ops = steps.map(({ op }) => op);
  const unknown = ops.find((op) => !OPERATIONS.test(op));
  if (unknown !== undefined && urn.includes('SecurityGroup')) {
    throw new BadInput(`plans an operation that check does not know for ${urn}: ${unknown}.`);
  }
  const old = steps.find(({ oldState }) => oldState)?.oldState ?? undefined;
  const next = steps.find(({ newState }) => newState)?.newState ?? undefined;
  if (ops.includes('replace') || ops.includes('create-replacement')) {
    const createsFirst = ops[0] === 'create-replacement' || (ops[0] === 'replace' && old?.delete);
    return { urn, change: createsFirst ? 'create-then-delete' : 'delete-then-create', old, next };
  }
  if (ops.includes('create')) return { urn, change: 'create', next };
  if (ops.includes('update')) return { urn, change: 'update', old, next };
  if (!next && ops.some((op) => op.startsWith('delete'))) {
    return old?.retainOnDelete
      ? { urn, change: 'none', old, next: old, forgets: true }
      : { urn, change: 'delete', old };
  }
  return { urn, change: 'none', old: old ?? next, next: next ?? old };
}
