import { isDeepStrictEqual } from 'node:util';
import type { Account } from '../account.js';
import type { Group } from '../group.js';
import type { PagerDuty } from '../vendors/pagerduty.js';
import type { Story } from './stories.js';

/** Each way in which the account differs from how the story should end. */
export function wrongTurns(
  { ingress, outcomes, checks = [], holds = [], pages = 0 }: Story['ending'],
  account: Account,
  group: Group,
  pager: PagerDuty,
): string[] {
  const alerts = account.alerts();
  const found = alerts.flatMap(({ findings }) => findings.map(({ check }) => check));
  const held = alerts.flatMap((alert) => alert.holds);
  const [wanted, told] = [outcomes, alerts.map(({ outcome }) => outcome)].map(
    (list) => [...new Set(list)].join(', ') || 'none',
  );
  return [
    !isDeepStrictEqual(group.ingress(), ingress) && 'The group does not have the rules that it should.',
    told !== wanted && `The alert should be ${wanted}, and is ${told}.`,
    ...checks.map((check) => !found.includes(check) && `No alert names ${check}.`),
    ...holds.map((hold) => !held.includes(hold) && `No alert names the hold ${hold}.`),
    !outcomes.includes('restored') && account.writes().length > 0 && 'The guardrail wrote to the group.',
    pager.pages.length !== pages && `There should be ${pages} pages, and there are ${pager.pages.length}.`,
    pager.open().length > 0 && 'A page is still open.',
    account.deadLetters().length > 0 && 'A message ended in the dead letters.',
  ].filter((problem) => problem !== false);
}
