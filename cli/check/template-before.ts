import { groupBy } from '../../core/group-by.js';
import { rulesOf } from '../../core/model/known-rules.js';
import { diffRules, isEmptyDiff } from '../../core/rules/diff.js';
import { DEFAULT_EGRESS, ruleKey } from '../../core/rules/rule.js';
import { EXIT, Failure } from '../failure.js';
import { readEach } from './inputs.js';
import type { Doubt, Input, Owner, Sighting } from './model.js';
import { readDocument } from './read/formats.js';

/** The inputs, with their one template laid beside the one that is deployed, which the file at `path` holds. */
export function withDeployedTemplate(inputs: Input[], path: string): Input[] {
  const [template, other] = inputs.filter(({ format }) => format === 'template');
  if (!template || other) {
    const found = template ? 'several' : 'none. A plan or a preview has its own before';
    throw new Failure(EXIT.badInput, `--before needs exactly one template among the inputs, and they have ${found}.`);
  }
  // An address means the same only within one file, so the deployed template is read under the new one's name.
  const [deployed] = readEach([path], (document, _file, allowance) =>
    readDocument({ ...document, resourceLines: new Map() }, template.file, allowance),
  );
  if (deployed?.format !== 'template') {
    const advice = 'Write it with `aws cloudformation get-template --stack-name STACK --output json`.';
    throw new Failure(EXIT.badInput, `--before ${path} is not a CloudFormation template. ${advice}`);
  }
  return inputs.map((input) => (input === template ? changedFrom(deployed, template) : input));
}

function changedFrom(deployed: Input, template: Input): Input {
  const keyOf = ({ id }: Sighting, { place, direction }: Owner): string => [id, place.address, direction].join('\n');
  const byKey = ({ sightings }: Input): Map<string, Owner[]> => {
    const entries = sightings.flatMap((sighting) =>
      (sighting.owners ?? []).map((owner) => ({ key: keyOf(sighting, owner), owner })),
    );
    return new Map([...groupBy(entries, ({ key }) => key)].map(([key, same]) => [key, same.map(({ owner }) => owner)]));
  };
  const [old, next] = [byKey(deployed), byKey(template)];
  const staying = new Set(template.sightings.flatMap(({ id, role }) => (role === 'defined' ? id : [])));

  const [hadEgress, hasEgress] = [groupsWithEgress(deployed), groupsWithEgress(template)];
  const losesDefault = ({ id }: Sighting, { form, direction }: Owner): boolean =>
    form === 'inline' && direction === 'egress' && hasEgress.has(id) && !hadEgress.has(id);

  const changed = template.sightings.map((sighting) => ({
    ...sighting,
    owners: sighting.owners?.map((owner) =>
      updated(owner, old.get(keyOf(sighting, owner)), losesDefault(sighting, owner)),
    ),
  }));
  const deleted = deployed.sightings.flatMap((sighting): Sighting[] => {
    const { id, place, role, owners = [] } = sighting;
    if (role === 'defined') return staying.has(id) ? [] : [{ id, place, role: 'gone' }];
    const leaving = owners.filter((owner) => !next.has(keyOf(sighting, owner)));
    return leaving.map((owner) =>
      owner.isRetained
        ? { id, place, role, existing: owner.after }
        : { id, place, role, owners: [{ ...owner, change: 'delete', after: [], doubts: vanished([owner], []) }] },
    );
  });
  const unread = deployed.unresolved.map((each) => ({ ...each, reason: `In the deployed template: ${each.reason}` }));
  return {
    ...template,
    sightings: [...changed, ...deleted],
    unresolved: [...template.unresolved, ...unread],
    before: deployed,
  };
}

function groupsWithEgress({ sightings }: Input): Set<string> {
  const declares = ({ direction, after, doubts }: Owner): boolean =>
    direction === 'egress' && after.length + doubts.length > 0;
  return new Set(sightings.flatMap(({ id, owners }) => (owners?.some(declares) ? id : [])));
}

function updated(owner: Owner, old: Owner[] | undefined, losesDefault: boolean): Owner {
  if (!old) return { ...owner, change: 'create', before: [] };
  // A group keeps the egress that EC2 gave it until its template declares some.
  const before = losesDefault ? [DEFAULT_EGRESS] : old.flatMap(({ after }) => rulesOf(after));
  const isSame =
    isEmptyDiff(diffRules(before, rulesOf(owner.after))) &&
    owner.doubts.every(({ invalid }) => !invalid) &&
    !owner.after.some(({ fault }) => fault);
  return {
    ...owner,
    change: isSame ? 'none' : 'update',
    before,
    doubts: [...owner.doubts, ...vanished(old, owner.doubts), ...narrowed(old, owner)],
  };
}

/** A deployed rule that could not be read, and that the new template lacks, may be a loss. */
function vanished(old: Owner[], doubts: Doubt[]): Doubt[] {
  const reasons = new Set(doubts.map(({ reason }) => reason));
  return old
    .flatMap((owner) => owner.doubts)
    .filter(({ reason }) => !reasons.has(reason))
    .map((doubt) => ({
      ...doubt,
      invalid: false,
      reason: `A deployed rule goes, and it could not be read. ${doubt.reason}`,
    }));
}

/** The parameters decide whether a deployed rule that has gained a condition stays. */
function narrowed(old: Owner[], { after, place, direction }: Owner): Doubt[] {
  const was = groupBy(
    old.flatMap((owner) => owner.after),
    ({ rule }) => ruleKey(rule),
  );
  const labels = [...groupBy(after, ({ rule }) => ruleKey(rule))].flatMap(([key, same]) => {
    const conditions = new Set(same.map(({ when }) => when?.label));
    const staysAsItWas = (was.get(key) ?? []).every(({ when }) => conditions.has(when?.label));
    return staysAsItWas || conditions.has(undefined) ? [] : [...conditions].join(' or ');
  });
  return [...new Set(labels)].map((label) => ({
    place,
    direction,
    reason: `A deployed ${direction} rule now exists only when ${label}, and is lost otherwise.`,
  }));
}
