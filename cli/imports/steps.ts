import { isId } from '../../core/alerts/commands.js';
import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { shellWord } from '../text/commands.js';
import { type Move, needsStateRm } from './hand-over.js';
import type { PlanInput } from './plan-input.js';

/** What to run, in order. An indented line is a command. */
export function stepsFor(moves: Move[], { program }: PlanInput, hasBlocks: boolean, awsFlags: string): string[] {
  const ofKind = <Kind extends Move['kind']>(kind: Kind): (Move & { kind: Kind })[] =>
    moves.filter((move): move is Move & { kind: Kind } => move.kind === kind);
  const splits = ofKind('split').map(({ address }) => plainText(address));
  const forgotten = moves.filter(needsStateRm).map(({ address }) => shellWord(address));
  const redescribing = ofKind('redescribe').flatMap(({ groupId, rules }) => {
    const texts = rules.map(({ id, description }) => ({ SecurityGroupRuleId: id, Description: description }));
    return `aws ec2 update-security-group-rule-descriptions-${rules[0]?.direction} --group-id ${groupId} --security-group-rule-descriptions ${shellWord(JSON.stringify(texts))}${awsFlags}`;
  });
  const steps: [isNeeded: boolean, text: string, commands?: string[]][] = [
    [hasBlocks, 'Add the blocks to the root module, for example in imports.tf.'],
    [
      splits.length > 0,
      `Take these out of the code (of a for_each, only that key), since the new resources have their rules: ${splits.join(', ')}`,
    ],
    [
      redescribing.length > 0,
      "Give the live rules the code's descriptions. The apply would do that by revoking them.",
      redescribing,
    ],
    [
      forgotten.length > 0,
      'Have the state let go of these, which changes nothing in AWS. Let no other apply run before the next step.',
      [`${program} state rm ${forgotten.join(' ')}`],
    ],
    [
      true,
      'Apply. If the plan says that an imported resource "must be replaced", answer no: that would revoke its rules.',
      [`${program} apply`],
    ],
    [hasBlocks, 'Delete the import and removed blocks, which have done their work.'],
    [
      splits.length > 0,
      'Move the resource blocks to the rest of your code. Deleting or overwriting them would revoke their rules.',
    ],
  ];
  const orphans = ofKind('orphans').map(({ address, groupId, rules }) => {
    const ids = rules.flatMap(({ id }) => (isId(id) ? id : []));
    const left = `${counted(rules.length, 'rule')} that ${plainText(address)} had will stay in the group, with no resource.`;
    const line = `aws ec2 revoke-security-group-${rules[0]?.direction} --group-id ${groupId} --security-group-rule-ids ${ids.join(' ')}${awsFlags}`;
    return ids.length === rules.length ? `${left} If they are meant to go: ${line}` : left;
  });
  return [
    ...steps
      .filter(([isNeeded]) => isNeeded)
      .flatMap(([, text, commands = []], at) => [`${at + 1}. ${text}`, ...commands.map((line) => `     ${line}`)]),
    ...orphans,
  ];
}
