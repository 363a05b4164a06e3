import { rulesOf } from '../../core/model/known-rules.js';
import { among, diffRules, distinct, without } from '../../core/rules/diff.js';
import type { Rule } from '../../core/rules/rule.js';
import type { Owner } from './model.js';

// The calls that a deploy makes for one resource. Its end state does not show them.

export function isChanging({ change }: Owner): boolean {
  return change !== 'none' && change !== 'unknown';
}

/** The rules that the resource has and will not have. */
export function droppedBy({ before, after }: Owner): Rule[] {
  return without(before, rulesOf(after));
}

export function revokedBy(owner: Owner): Rule[] {
  return distinct(isReplaced(owner) ? owner.before : [...droppedBy(owner), ...among(owner.before, redescribed(owner))]);
}

/** A rule that is declared twice is asked for twice. */
export function authorizedBy(owner: Owner): Rule[] {
  const after = rulesOf(owner.after);
  return isReplaced(owner) ? after : [...without(after, owner.before), ...redescribed(owner)];
}

/** If its Authorize fails, what it revoked stays lost. CloudFormation rolls back instead. */
export function revokesFirst({ change, form, tool }: Owner): boolean {
  return tool !== 'cloudformation' && (change === 'delete-then-create' || (change === 'update' && form === 'inline'));
}

function isReplaced({ change }: Owner): boolean {
  return change === 'delete-then-create' || change === 'create-then-delete';
}

/** An inline rule gets a new description by being revoked and authorized again. */
function redescribed({ form, change, before, after }: Owner): Rule[] {
  return form === 'inline' && change === 'update'
    ? diffRules(before, rulesOf(after)).redescribed.map(({ to }) => to)
    : [];
}
