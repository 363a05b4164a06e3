import { isDeepStrictEqual } from 'node:util';
import { within } from './terraform-plan.js';

/** The instance of a resource or module whose expression is being traced. */
export interface Own {
  /** Its address without the key. */
  name: string;
  address: string;
  /** A peer is often another instance than the rule's own: "the next one", or "the other one". */
  isPeer: boolean;
}

/** Takes what the expression and its block's `for_each` refer to, and gives the one reference that they amount to. */
type ByOwnKey = (written: string[], forEach: string[], module: string, own: Own) => string | undefined;

/** A plan writes `group[each.key].id` as `group` and `each.key`. This puts the instance's key back in. */
export function keyedReferences(
  addressesOf: (name: string) => string[],
  valuesOf: (name: string) => unknown[],
): ByOwnKey {
  const verdicts = new Map<string, boolean>();
  const keysOf = (name: string): string[] => addressesOf(name).map((address) => address.slice(name.length));

  function linesUp(name: string, target: string, byCount: boolean): boolean {
    const [keys, targetKeys] = [keysOf(name), new Set(keysOf(target))];
    if (keys.length === 0 || !keys.every((key) => targetKeys.has(key))) return false;
    if (!byCount) return true;
    // `group[1 - count.index]` looks the same in a plan. Only among equal instances does the order not matter.
    const values = valuesOf(name);
    return values.length === targetKeys.size && values.every((each) => isDeepStrictEqual(each, values[0]));
  }

  return (written, forEach, module, { name, address, isPeer }) => {
    const [first = '', selector] = written;
    const isValue = written.length === 1 && forEach.length === 1 && first.startsWith('each.value');
    const isIndex = written.length === 2 && !isPeer && (selector === 'each.key' || selector === 'count.index');
    const target = isValue ? forEach[0] : isIndex && first;
    if (!target) return undefined;
    const question = [name, target, selector].join('\n');
    if (!verdicts.has(question))
      verdicts.set(question, linesUp(name, within(module, target), selector === 'count.index'));
    const attribute = isValue ? first.slice('each.value'.length) : '';
    return verdicts.get(question) ? target + address.slice(name.length) + attribute : undefined;
  };
}
