import { rulesOf } from '../../../core/model/known-rules.js';
import { distinct, without } from '../../../core/rules/diff.js';
import { DIRECTIONS, inDirection, type Rule } from '../../../core/rules/rule.js';
import type { Allowance } from '../allowance.js';
import { authorizedBy, droppedBy, revokedBy, revokesFirst } from '../calls.js';
import { canHold } from '../condition.js';
import type { Owner } from '../model.js';
import { type Layer, layersOf } from './conditional.js';
import type { Group } from './groups.js';
import type { Prediction } from './prediction.js';

const FAMILIES = { ipv4: 'IPv4', ipv6: 'IPv6' };
type Family = keyof typeof FAMILIES;

interface Quota {
  predictions: Prediction[];
  /** The resources whose Authorize takes the group past its quota. */
  refused: Set<Owner>;
}

/** EC2 applies its quota to each direction, and within that to IPv4 and IPv6 apart. */
export function quotaOf(group: Group, limit: number, allowance: Allowance): Quota {
  const quota: Quota = { predictions: [], refused: new Set() };
  for (const direction of DIRECTIONS) {
    const owners = group.owners.filter((owner) => owner.direction === direction);
    const adding = owners.filter((owner) => addedBy(owner).length > 0);
    const [first] = adding;
    if (!first) continue;
    const undeclared = inDirection(rulesOf(group.undeclared), direction);
    const before = [...undeclared, ...owners.flatMap((owner) => (owner.change === 'unknown' ? [] : owner.before))];
    const peak = [
      ...without(
        before,
        owners.flatMap((owner) => (owner.change === 'create-then-delete' ? [] : droppedBy(owner))),
      ),
      ...adding.flatMap(addedBy),
    ];
    const isSurelyWithin = peak.length <= limit && peak.every(({ peer }) => peer.kind !== 'prefix-list');
    if (isSurelyWithin) continue;
    const together = existingTogether(owners, peak, allowance);

    for (const family of ['ipv4', 'ipv6'] as const) {
      const weigh = (rules: Rule[]): number =>
        distinct(rules).reduce((sum, rule) => sum + weightOf(rule, family, group), 0);
      const total = weigh(together);
      if (total <= limit || total <= weigh(before)) continue;
      const growing = adding.filter(
        (owner) => weigh(addedBy(owner)) > (revokesFirst(owner) ? weigh(revokedBy(owner)) : 0),
      );
      if (weigh(before) > limit) {
        const message = `The group already has more than ${limit} ${FAMILIES[family]} ${direction} rules, so the account's quota is higher.`;
        quota.predictions.push({
          ...first.place,
          note: 'quota-unknown',
          message,
          fix: 'Set rulesPerGroup to that quota.',
        });
        continue;
      }
      const message = `The group would have ${total} ${FAMILIES[family]} ${direction} rules as EC2 counts them, and the quota is ${limit}.`;
      const fix = "Merge ranges, or move rules to another group. If the account's quota is higher, set rulesPerGroup.";
      const rules = distinct(growing.flatMap((owner) => without(addedBy(owner), before)));
      const places = growing.map(({ place }) => place);
      quota.predictions.push({
        finding: { check: 'quota', direction, rules, message },
        places,
        fix,
        failsDeploy: true,
      });
      for (const owner of growing) quota.refused.add(owner);
    }

    if (together.some(({ peer }) => peer.kind === 'prefix-list' && !group.prefixLists.get(peer.id)?.weight)) {
      const message = 'The quota was counted without a prefix list, whose size the input does not say.';
      const fix = 'Pass the output of `aws ec2 describe-managed-prefix-lists` as well, or --live.';
      quota.predictions.push({ ...first.place, note: 'quota-unknown', message, fix });
    }
  }
  return quota;
}

function addedBy(owner: Owner): Rule[] {
  return owner.change === 'unknown' ? rulesOf(owner.after) : authorizedBy(owner);
}

/** A prefix list weighs its maximum size, and a group counts once in each family. */
function weightOf({ peer }: Rule, family: Family, { prefixLists }: Group): number {
  if (peer.kind !== 'prefix-list') return Number(peer.kind === family || peer.kind === 'group');
  const list = prefixLists.get(peer.id);
  return list?.family === family ? (list.weight ?? 0) : 0;
}

/** Of a template's rules, only as many as one choice of parameters is sure to create. */
function existingTogether(owners: Owner[], rules: Rule[], allowance: Allowance): Rule[] {
  const declared = owners.flatMap(({ after }) => after);
  const layers = layersOf(declared).sort((a, b) => b.rules.length - a.rules.length);
  if (layers.length < 2) return rules;
  const chosen: Layer[] = [];
  for (const layer of layers)
    if (canHold(allowance, layer.holds, ...chosen.map(({ holds }) => holds))) chosen.push(layer);
  return without(
    rules,
    without(
      rulesOf(declared),
      chosen.flatMap((layer) => layer.rules),
    ),
  );
}
