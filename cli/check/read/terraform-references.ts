import { groupBy } from '../../../core/group-by.js';
import type { Allowance } from '../allowance.js';
import { modulePath, STEP } from './terraform-addresses.js';
import { keyedReferences, type Own } from './terraform-keys.js';
import { type Block, type ConfigModule, type Instance, isMarked, type Plan, within } from './terraform-plan.js';
import { isRecord } from './values.js';

// A plan lists what an expression refers to, and not how it combines them. So an unknown value can be traced only
// when exactly one of the things that it refers to is unknown too.

/** An attribute that is not known until apply. Its path is empty where the plan names only the resource. */
export interface Source {
  instance: Instance;
  path: string;
}

type Traced = Source | 'known' | 'ambiguous';

/** The source code, which has the expressions that a plan leaves out. */
export interface Locals {
  referencesOfLocal(modules: string[], reference: string): string[] | undefined;
}

export interface References {
  blockOf(instance: Instance): Block | undefined;
  sourceOf(instance: Instance, attribute: string): Source | undefined;
  /** The local that the attribute's expression refers to, if it refers to nothing else. */
  localOf(instance: Instance, attribute: string): string | undefined;
}

const MAX_HOPS = 200;

export function references({ instances, configuration }: Plan, allowance: Allowance, source?: Locals): References {
  const live = instances.filter(({ change }) => change.after);
  const byResource = groupBy(live, (each) => within(each.module_address, localName(each)));
  const byAddress = new Map(live.map((each) => [each.address, each]));
  const modules = new Set(
    live.flatMap(({ module_address }) => modulePath(module_address).map(({ address }) => address)),
  );
  const byCall = groupBy(modules, (address) => modulePath(address).at(-1)?.call);
  const byOwnKey = keyedReferences(
    (name) => byCall.get(name) ?? byResource.get(name)?.map(({ address }) => address) ?? [],
    (name) => byResource.get(name)?.map(({ change }) => change.after) ?? [],
  );
  const blocks = new Map<ConfigModule, Map<string, Block>>();
  const traced = new Map<string, Traced>();
  let hops = 0;

  const configOf = (module: string): ConfigModule | undefined =>
    modulePath(module).reduce((config, { name }) => config?.module_calls[name]?.module, configuration);

  function blockOf(instance: Instance): Block | undefined {
    const config = configOf(instance.module_address);
    if (!config) return undefined;
    if (!blocks.has(config)) blocks.set(config, new Map(config.resources.map((each) => [localName(each), each])));
    return blocks.get(config)?.get(localName(instance));
  }

  function trace(expression: unknown, module: string, block?: Block, own?: Own): Traced {
    const written = referencesIn(expression);
    const forEach = referencesIn(block?.for_each_expression);
    allowance.spend('steps', 1 + written.length + forEach.length);
    const keyed = own && byOwnKey(written, forEach, module, own);
    if (keyed) return remembered(keyed, module);
    return only(
      written.map((reference) => {
        if (!reference.startsWith('each.value')) return remembered(reference, module);
        return block?.for_each_expression ? trace(block.for_each_expression, module) : 'ambiguous';
      }),
    );
  }

  function remembered(reference: string, module: string): Traced {
    const key = within(module, reference);
    if (!traced.has(key) && hops < MAX_HOPS) {
      traced.set(key, 'ambiguous');
      hops++;
      traced.set(key, follow(reference, module));
      hops--;
    }
    return traced.get(key) ?? 'ambiguous';
  }

  function follow(reference: string, module: string): Traced {
    const steps = [...reference.matchAll(STEP)];
    const [root = '', name = ''] = steps.map((step) => step[1]);
    if (['count', 'each', 'path', 'terraform'].includes(root)) return 'known';
    if (root === 'local') {
      // A plan does not hold the expressions of locals.
      const references = source?.referencesOfLocal(namesOf(module), reference);
      return references ? trace({ references }, module) : 'ambiguous';
    }
    if (root === 'var') return variable(name, module);
    const length = root === 'data' ? 3 : 2;
    const named = within(
      module,
      steps
        .slice(0, length)
        .map((step) => step[1])
        .join('.'),
    );
    const key = steps[length - 1]?.[2];
    const attribute = steps[length]?.[1];
    if (root === 'module')
      return only((key ? [named + key] : (byCall.get(named) ?? [named])).map((each) => output(attribute, each)));
    const path = steps
      .slice(length)
      .map((step) => step[0])
      .join('.');
    const candidates = key ? [byAddress.get(named + key) ?? []].flat() : (byResource.get(named) ?? []);
    allowance.spend('steps', candidates.length);
    return only(candidates.map((instance) => (isUnknown(instance, attribute) ? { instance, path } : 'known')));
  }

  function variable(name: string, module: string): Traced {
    const step = modulePath(module).at(-1);
    if (!step) return 'known';
    const call = configOf(step.parent)?.module_calls[step.name];
    return trace(call?.expressions?.[name], step.parent, call, {
      name: step.call,
      address: step.address,
      isPeer: false,
    });
  }

  function output(name: string | undefined, module: string): Traced {
    const outputs = configOf(module)?.outputs;
    if (!outputs) return 'ambiguous';
    return only((name ? [outputs[name]] : Object.values(outputs)).map((each) => trace(each?.expression, module)));
  }

  function sourceOf(instance: Instance, attribute: string): Source | undefined {
    const block = blockOf(instance);
    const { address, module_address: module } = instance;
    const own = { name: within(module, localName(instance)), address, isPeer: attribute !== 'security_group_id' };
    const found = trace(block?.expressions?.[attribute], module, block, own);
    return typeof found === 'string' ? undefined : found;
  }

  function localOf(instance: Instance, attribute: string): string | undefined {
    const [first, second] = referencesIn(blockOf(instance)?.expressions?.[attribute]);
    return first?.startsWith('local.') && !second ? within(instance.module_address, first) : undefined;
  }
  return { blockOf, sourceOf, localOf };
}

function namesOf(module: string): string[] {
  return modulePath(module).map(({ name }) => name);
}

function isUnknown({ change }: Instance, attribute: string | undefined): boolean {
  return isMarked(change.after_unknown, attribute);
}

function only(candidates: Traced[]): Traced {
  const [first = 'known', ...others] = candidates.filter((each) => each !== 'known');
  if (typeof first === 'string') return first;
  const same = (other: Traced): boolean =>
    typeof other !== 'string' && other.instance === first.instance && other.path === first.path;
  return others.every(same) ? first : 'ambiguous';
}

/** Terraform follows `a.b[0].id` with `a.b[0]` and `a.b`, which say nothing more. */
function referencesIn(expression: unknown): string[] {
  if (!isRecord(expression) || !Array.isArray(expression.references)) return [];
  const all = expression.references.filter((each) => typeof each === 'string');
  return all.filter((each, at) => !['.', '['].some((next) => all[at - 1]?.startsWith(each + next)));
}

function localName({ mode, type, name }: Pick<Instance, 'mode' | 'type' | 'name'>): string {
  return `${mode === 'data' ? 'data.' : ''}${type}.${name}`;
}
