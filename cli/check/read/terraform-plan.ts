import * as z from 'zod';
import { BadInput } from '../../../files/bad-input.js';
import { shaped } from './shaped.js';
import { isRecord, textOf } from './values.js';

// The parts of `terraform show -json` that matter here. Attributes are not copied: a plan can be very large.

const attributes = z.custom<Record<string, unknown>>(isRecord, 'expected an object');

const identity = {
  address: z.string(),
  mode: z.string().default('managed'),
  type: z.string(),
  name: z.string().default(''),
  index: z.union([z.string(), z.number()]).nullish(),
};

const instanceSchema = z.object({
  ...identity,
  module_address: z.string().default(''),
  previous_address: z.string().optional(),
  change: z.object({
    actions: z.array(z.string()),
    before: attributes.nullish(),
    after: attributes.nullish(),
    after_unknown: z.unknown().optional(),
    before_sensitive: z.unknown().optional(),
    after_sensitive: z.unknown().optional(),
  }),
});
export type Instance = z.infer<typeof instanceSchema>;

const stateModule = z.object({
  address: z.string().default(''),
  resources: z
    .array(z.object({ ...identity, values: attributes.nullish(), sensitive_values: z.unknown().optional() }))
    .default([]),
  get child_modules() {
    return z.array(stateModule).default([]);
  },
});
const stateValues = z.object({ root_module: stateModule.optional() }).optional();

const block = {
  provider_config_key: z.string().optional(),
  expressions: attributes.optional(),
  for_each_expression: z.unknown().optional(),
};
export type Block = z.infer<z.ZodObject<typeof block>>;

const configModule = z.object({
  resources: z.array(z.object({ ...block, mode: identity.mode, type: z.string(), name: z.string() })).default([]),
  outputs: z.record(z.string(), z.object({ expression: z.unknown().optional() })).default({}),
  get module_calls() {
    return z.record(z.string(), z.object({ ...block, module: configModule.optional() })).default({});
  },
});
export type ConfigModule = z.infer<typeof configModule>;

const planSchema = z.object({
  errored: z.boolean().optional(),
  terraform_version: z.string().optional(),
  applyable: z.boolean().optional(),
  resource_drift: z
    .array(z.object({ address: z.string().default(''), change: z.object({ actions: z.array(z.string()) }) }))
    .nullish(),
  resource_changes: z.array(instanceSchema).nullish(),
  deferred_changes: z
    .array(z.object({ resource_change: z.object({ address: z.string(), type: z.string().optional() }) }))
    .nullish(),
  prior_state: z.object({ values: stateValues }).nullish(),
  values: stateValues,
  planned_values: z.unknown().optional(),
  configuration: z.object({ root_module: configModule.optional() }).optional(),
});

export interface Plan {
  instances: Instance[];
  /** The resources that a later plan will decide about. */
  deferred: { address: string; type?: string }[];
  /** The addresses that the state still has, although AWS no longer has what they stood for. */
  vanished: string[];
  /** The program that made it. */
  program: 'terraform' | 'tofu';
  configuration?: ConfigModule;
}

/** A state reads as a plan with no change, and so do data sources and whatever `-target` left out. */
export function parsePlan(value: unknown): Plan {
  const plan = shaped(planSchema, value, 'Terraform plan');
  if (plan.errored) throw new BadInput('is a plan that failed, so it lacks resources. Fix its errors and plan again.');
  const changes = plan.resource_changes ?? [];
  if (changes.length === 0 && !plan.prior_state && !plan.deferred_changes && isFilled(plan.planned_values)) {
    throw new BadInput('is a plan without its resource_changes. Check the whole output of `terraform show -json`.');
  }
  // Addresses do not serve here: they change with `moved`, and Terraform 0.12 leaves the module out of a state's.
  const planned = new Set(changes.map(({ mode, type, change }) => `${mode} ${type} ${textOf(change.before?.id)}`));
  const unplanned = stateInstances((plan.values ?? plan.prior_state?.values)?.root_module).filter(
    ({ mode, type, change }) => !planned.has(`${mode} ${type} ${textOf(change.before?.id)}`),
  );
  const deferred = (plan.deferred_changes ?? []).map((each) => each.resource_change);
  const vanished = (plan.resource_drift ?? []).flatMap(({ address, change }) =>
    change.actions.includes('delete') ? address : [],
  );
  // Since 1.8, Terraform says whether a plan can be applied. OpenTofu does not.
  const isTofu = plan.applyable === undefined && /^1\.([89]|\d\d)\./.test(plan.terraform_version ?? '');
  return {
    instances: [...changes, ...unplanned],
    deferred,
    vanished,
    program: isTofu ? 'tofu' : 'terraform',
    configuration: plan.configuration?.root_module,
  };
}

function isFilled(values: unknown): boolean {
  return stateInstances(shaped(stateValues, values, 'Terraform plan')?.root_module).length > 0;
}

function stateInstances(module: z.infer<typeof stateModule> | undefined): Instance[] {
  if (!module) return [];
  const own = module.resources.map(({ values, sensitive_values, ...resource }) => ({
    ...resource,
    module_address: module.address,
    change: { actions: ['no-op'], before: values, after: values, after_sensitive: sensitive_values },
  }));
  return [...own, ...module.child_modules.flatMap(stateInstances)];
}

/** Whether anything is marked in one of a plan's `*_unknown` or `*_sensitive` trees, or in that attribute of it. */
export function isMarked(marks: unknown, attribute?: string): boolean {
  if (typeof marks !== 'object' || marks === null) return marks === true;
  if (attribute !== undefined) return isRecord(marks) && isMarked(marks[attribute]);
  return Object.values(marks).some((inner) => isMarked(inner));
}

export function within(module: string, name: string): string {
  return module ? `${module}.${name}` : name;
}
