import { DIRECTIONS } from '../../../core/rules/rule.js';
import type { Doubt, Exclusive, Sighting } from '../model.js';
import type { Resource } from './provider-resource.js';
import { groupNamedBy } from './provider-rules.js';
import { textOf } from './values.js';

/** `aws_vpc_security_group_rules_exclusive`. Deleting it revokes nothing. */
export function exclusiveSightings({ tool, place, before, after, forgets }: Resource): Sighting[] {
  if (!after || forgets) return [];
  const sighting = { ...groupNamedBy(after, place), exclusives: [] as Exclusive[], doubts: [] as Doubt[] };
  for (const direction of DIRECTIONS) {
    const [held, ids] = [before, after].map((attributes) => attributes?.[`${direction}_rule_ids`]);
    if (sighting.role === 'mentioned' && Array.isArray(ids)) {
      const listed = texts(ids);
      const toCome = ids.length - listed.length;
      sighting.exclusives.push({
        place,
        tool,
        direction,
        held: Array.isArray(held) ? texts(held) : undefined,
        listed,
        toCome,
      });
    } else {
      sighting.doubts.push({
        place,
        direction,
        reason: `Which ${direction} rules this revokes is not known until apply.`,
      });
    }
  }
  return [sighting];
}

function texts(values: unknown[]): string[] {
  return values.flatMap((value) => textOf(value) ?? []);
}
