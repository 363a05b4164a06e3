import { basename, dirname, resolve } from 'node:path';
import { groupBy } from '../../core/group-by.js';
import type { Input, NestedStack, Unresolved } from './model.js';

const MISSING = "This nested stack's template is not among the inputs. Name it too.";

/** The inputs, with each nested template read once for each set of parameters that a parent gives it. */
export function withNestedStacks(inputs: Input[]): Input[] {
  const templates = groupBy(
    inputs.filter(({ format }) => format === 'template'),
    ({ file }) => basename(file),
  );
  const childOf = (parent: Input, { template }: NestedStack): Input | undefined => {
    const named = (templates.get(basename(template)) ?? []).filter((each) => each !== parent);
    if (!/:\/\/|\$\{/.test(template))
      return named.find(({ file }) => resolve(file) === resolve(dirname(parent.file), template));
    // Of a URL only the end says which file was uploaded, and several templates may have one name.
    const [only, other] =
      named.length > 1
        ? named.filter(({ file }) => template.endsWith(`/${basename(dirname(resolve(file)))}/${basename(file)}`))
        : named;
    return other ? undefined : only;
  };
  const children = new Set(
    inputs.flatMap((input) => input.nested?.flatMap((stack) => childOf(input, stack) ?? []) ?? []),
  );
  const uses = new Map<Input, Set<string>>();

  const expand = (input: Input, path: Input[]): Input[] => {
    const missing: Unresolved[] = [];
    const below = (input.nested ?? []).flatMap((stack) => {
      const child = childOf(path.at(-1) ?? input, stack);
      if (!child?.asNested || path.includes(child)) {
        missing.push({ ...stack.place, reason: MISSING });
        return [];
      }
      const known = uses.get(child) ?? new Set();
      const use = JSON.stringify(stack.parameters);
      if (known.has(use)) return [];
      uses.set(child, known.add(use));
      const file = known.size === 1 ? child.file : `${child.file} (${known.size})`;
      return expand({ ...child, ...child.asNested(file, stack.parameters), file, origin: { file: child.file } }, [
        ...path,
        child,
      ]);
    });
    return [{ ...input, unresolved: [...input.unresolved, ...missing] }, ...below];
  };
  const expanded = inputs.flatMap((input) => (children.has(input) ? [] : expand(input, [input])));
  // Templates that nest each other have no root.
  return [...expanded, ...[...children].flatMap((child) => (uses.has(child) ? [] : expand(child, [child])))];
}
