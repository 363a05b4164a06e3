import { groupBy } from '../../core/group-by.js';
import type { Allowance } from '../check/allowance.js';
import type { Input } from '../check/model.js';
import type { Document } from '../check/read/document.js';
import { readDocument } from '../check/read/formats.js';
import { type Plan, parsePlan } from '../check/read/terraform-plan.js';
import { references } from '../check/read/terraform-references.js';
import { textOf } from '../check/read/values.js';

/** What a resource's code says beside its rules. */
interface Target {
  provider?: string;
  region?: string;
  /** It has `self = true`. Naming the group's own id instead is the same rule, under another import id. */
  isSelf?: boolean;
}

/** A plan, with what only `imports` needs of it. */
export interface PlanInput extends Input, Pick<Plan, 'program'> {
  /** The addresses that the state still has under an id that EC2 no longer knows. */
  vanished: Set<string>;
  targets: Map<string, Target>;
  /** The addresses that cannot be taken out of the code without moving or deleting another instance. */
  sharedBlocks: Set<string>;
}

export function readWithTargets(document: Document, file: string, allowance: Allowance): Input | PlanInput {
  const input = readDocument(document, file, allowance);
  if (input.format !== 'plan') return input;
  const plan = parsePlan(document.value);
  const { blockOf } = references(plan, allowance);
  const targets = plan.instances.map((instance): [string, Target] => {
    const { provider_config_key: provider = '', expressions } = blockOf(instance) ?? {};
    const region = expressions?.region === undefined ? undefined : textOf(instance.change.after?.region);
    return [
      instance.address,
      {
        provider: /^aws\.[\w-]+$/.test(provider) ? provider : undefined,
        region,
        isSelf: instance.change.after?.self === true,
      },
    ];
  });
  return {
    ...input,
    program: plan.program,
    vanished: new Set(plan.vanished),
    targets: new Map(targets),
    sharedBlocks: sharedBlocks(plan),
  };
}

/** One key of a `for_each` can go by itself. An index of a `count` cannot, nor can a block of a module that is used twice. */
function sharedBlocks({ instances }: Plan): Set<string> {
  const inCode = instances.filter(({ change }) => change.after);
  const byBlock = groupBy(inCode, ({ module_address, type, name }) => `${module_address !== ''} ${type}.${name}`);
  const shared = [...byBlock.values()].filter(
    (same) =>
      same.length > 1 &&
      same.some(({ address, module_address }) => !address.endsWith('"]') || module_address !== same[0]?.module_address),
  );
  return new Set(shared.flat().map(({ address }) => address));
}
