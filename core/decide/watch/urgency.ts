import { rulesOf, wasLeftOut } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import { isControllerRule } from '../../policy/checks/comparison.js';
import type { Settings } from '../../policy/settings.js';
import type { Rule } from '../../rules/rule.js';
import { cameBack, journalOf } from '../call-memory.js';
import { failureOf, needsNoWait } from '../evidence/failure.js';

/** The rules that the calls alone say a failed replace has taken, that need not wait, and that nobody has been told of. */
export function replaceSuspects(record: GroupRecord, settings: Settings): Rule[] {
  if (!record.calls.some((call) => call.kind === 'authorize' && call.result === 'rejected')) return [];
  const journal = journalOf(record, record.seen);
  const untold = record.removals.filter(
    (removal) => removal.told !== 'failed-replace' || wasLeftOut(removal) || cameBack(removal, journal),
  );
  return rulesOf([...(record.present ?? []), ...untold]).filter((rule) => {
    const failure = failureOf(rule, journal, settings);
    return failure?.kind === 'asked-again' && needsNoWait(failure) && !isControllerRule(rule);
  });
}
