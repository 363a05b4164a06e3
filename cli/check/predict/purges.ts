import { rulesOf } from '../../../core/model/known-rules.js';
import { distinct, without } from '../../../core/rules/diff.js';
import { DIRECTIONS, inDirection, type Rule } from '../../../core/rules/rule.js';
import { authorizedBy, droppedBy } from '../calls.js';
import type { Doubt, Exclusive, Owner, Sighting } from '../model.js';

// The resources that revoke rules which they never declared. Only the whole group shows which rules those are.

interface Purged {
  owners: Owner[];
  doubts: Doubt[];
}

/** `owners`, and one more for each direction that is purged. `sightings` are those of one group. */
export function withPurges(owners: Owner[], sightings: Sighting[]): Purged {
  const adopter = sightings.find(({ adoptsDefault }) => adoptsDefault);
  const exclusives = sightings.flatMap((each) => each.exclusives ?? []);
  if (!adopter && exclusives.length === 0) return { owners, doubts: [] };
  const held = [
    ...sightings.flatMap(({ existing }) => rulesOf(existing)),
    ...owners.flatMap(({ before, ruleId }) => before.map((rule) => ({ ...rule, id: ruleId }))),
  ];
  const isComplete = sightings.some(({ complete }) => complete);
  const purges = exclusives.map((exclusive) => {
    const { direction } = exclusive;
    const others = owners.filter((owner) => owner.direction === direction);
    return excluded(exclusive, inDirection(held, direction), others, isComplete);
  });
  return {
    owners: [
      ...(adopter ? adopted(owners, adopter, distinct(held)) : owners),
      ...purges.flatMap((each) => each.owners),
    ],
    doubts: purges.flatMap(({ doubts }) => doubts),
  };
}

/** The provider revokes everything, and then authorizes the resource's inline rules. */
function adopted(owners: Owner[], { place }: Sighting, held: Rule[]): Owner[] {
  return DIRECTIONS.flatMap((direction): Owner[] => {
    const own = owners.filter((owner) => owner.direction === direction);
    const before = inDirection(held, direction);
    const inline = own.find((owner) => owner.place === place);
    if (!inline) return [...own, purge({ place, tool: own[0]?.tool ?? 'terraform', direction }, before)];
    return own.map((owner) => (owner === inline ? { ...inline, change: 'delete-then-create', before } : owner));
  });
}

function excluded(exclusive: Exclusive, held: Rule[], others: Owner[], isComplete: boolean): Purged {
  const { place, direction, listed, toCome } = exclusive;
  const doubt = (reason: string): Doubt => ({ place, direction, reason });
  const byId = new Map(held.map((rule) => [rule.id, rule]));
  const rulesWith = (ids: string[]): Rule[] | undefined =>
    ids.every((id) => byId.has(id)) ? ids.flatMap((id) => byId.get(id) ?? []) : undefined;
  const isListed = new Set(listed);
  const kept = isComplete ? rulesWith(listed) : undefined;
  const purged = kept
    ? without(held, kept)
    : exclusive.held && rulesWith(exclusive.held.filter((id) => !isListed.has(id)));
  if (!purged) {
    const advice = 'Pass the output of `aws ec2 describe-security-group-rules` as well.';
    return { owners: [], doubts: [doubt(`The input does not say which ${direction} rules this revokes. ${advice}`)] };
  }
  const created = others.filter(({ change }) => change.includes('create')).flatMap(authorizedBy);
  return {
    owners: [purge(exclusive, without(distinct(purged), others.flatMap(droppedBy)))],
    doubts:
      created.length > toCome
        ? [doubt(`It lists fewer new ids than the deploy adds ${direction} rules, and revokes the rest.`)]
        : [],
  };
}

function purge({ place, tool, direction }: Pick<Owner, 'place' | 'tool' | 'direction'>, before: Rule[]): Owner {
  return { place, tool, direction, form: 'purge', change: 'delete', before, after: [], doubts: [] };
}
