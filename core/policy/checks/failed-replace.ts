import type { Direction, Rule } from '../../rules/rule.js';
import type { Finding } from '../finding.js';
import { count } from './comparison.js';

export function failedReplace(direction: Direction, rules: Rule[], errorCode: string | undefined): Finding[] {
  if (rules.length === 0) return [];
  const [were, them] = rules.length === 1 ? ['was', 'it'] : ['were', 'them'];
  // Only a failure that `run` has reported has no error.
  const failure = errorCode ? `EC2 rejected the call to add ${them}` : `the deploy failed before it added ${them}`;
  const message = `${count(rules, direction)} ${were} revoked, and ${failure} again.`;
  return [{ check: 'failed-replace', direction, rules, errorCode, message }];
}
