import { plainText } from '../../core/alerts/plain-text.js';
import { groupBy } from '../../core/group-by.js';
import { distinct } from '../../core/rules/diff.js';
import { GROUP_ID } from '../../core/rules/group.js';
import { type Direction, type Rule, ruleKeys } from '../../core/rules/rule.js';
import { authorizedBy, isChanging, revokedBy } from '../check/calls.js';
import { readInputs } from '../check/inputs.js';
import { everyRule } from '../check/model.js';
import { SHOW_PLAN } from '../check/read/mistakes.js';
import { EXIT, Failure } from '../failure.js';

/** A group from which the deploy revokes rules. */
export interface PlannedGroup {
  groupId: string;
  /** What messages call it: its id, unless that may be a sensitive value. */
  label: string;
  tool: 'terraform' | 'pulumi';
  revokes: Rule[];
  authorizes: Rule[];
  /** The keys of the rules that must not be printed. */
  secrets: Set<string>;
  /** The directions in which the plan does not know all the new rules. Only the events show what was asked for there. */
  unsure: Set<Direction>;
  /** Rules that the plan revokes, and that the group lacked when the deploy began. */
  lacked: Rule[];
  /** The plan deletes the group itself. */
  isDeleted: boolean;
}

/** Throws `Failure`. */
export function plannedGroups(paths: string[]): PlannedGroup[] {
  if (paths.includes('-'))
    throw new Failure(EXIT.badInput, '--plan needs a file: standard input belongs to the command.');
  const inputs = readInputs(paths);
  const other = inputs.find(({ format }) => format !== 'plan' && format !== 'preview');
  if (other) {
    const advice =
      other.format === 'template'
        ? 'CloudFormation rolls a failed update back by itself.'
        : other.format === 'export'
          ? 'Run `pulumi preview --json --show-sames`.'
          : SHOW_PLAN.replace('check that', 'name that');
    throw new Failure(
      EXIT.badInput,
      plainText(
        `--plan needs a Terraform plan or a Pulumi preview, and not the ${other.format} in ${other.file}. ${advice}`,
      ),
    );
  }
  const sightings = inputs.flatMap((input) => input.sightings).filter(({ id }) => GROUP_ID.test(id));
  return [...groupBy(sightings, ({ id }) => id)].flatMap(([groupId, all]): PlannedGroup[] => {
    const owners = all.flatMap((each) => each.owners ?? []);
    const revoking = owners.find((owner) => revokedBy(owner).length > 0);
    if (!revoking) return [];
    const secret = all.filter((each) => each.secret);
    const unsure = new Set(
      owners.flatMap((owner) =>
        isChanging(owner) && owner.doubts.some(({ invalid }) => !invalid) && revokedBy(owner).length > 0
          ? owner.direction
          : [],
      ),
    );
    const isIdSecret = secret.length > 0 && all.every(({ role }) => role === 'mentioned');
    return [
      {
        groupId,
        label: isIdSecret ? `the group of ${plainText(revoking.place.address)}` : groupId,
        tool: revoking.tool === 'pulumi' ? 'pulumi' : 'terraform',
        revokes: trafficOf(owners.flatMap(revokedBy)),
        authorizes: trafficOf(owners.flatMap((owner) => (unsure.has(owner.direction) ? [] : authorizedBy(owner)))),
        unsure,
        lacked: [],
        secrets: ruleKeys(secret.flatMap(everyRule)),
        isDeleted: all.some(({ role }) => role === 'gone'),
      },
    ];
  });
}

/** A rule comes back as the guardrail knew it, so the plan's descriptions need not leave this machine. */
function trafficOf(rules: Rule[]): Rule[] {
  return distinct(rules).map(({ direction, protocol, fromPort, toPort, peer }) => ({
    direction,
    protocol,
    fromPort,
    toPort,
    peer,
  }));
}
