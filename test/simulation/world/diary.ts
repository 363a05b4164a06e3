import type { Alert } from '../../../core/alerts/alert.js';
import { type Call, type Intent, keyOf } from '../truth.js';
import { type Scheduler, START } from './scheduler.js';

/** A history as lines of text. They are only put together for one that has failed. */
export class Diary {
  readonly #entries: { at: number; text: () => string }[] = [];

  constructor(private readonly scheduler: Scheduler) {}

  note(text: () => string): void {
    this.#entries.push({ at: this.scheduler.now, text });
  }

  lines(): string[] {
    return this.#entries.map(({ at, text }) => `${clockTime(at).padStart(11)}  ${text()}`);
  }
}

export function clockTime(at: number): string {
  return `${((at - START) / 1000).toFixed(3)}s`;
}

export function callText(call: Call, group: string, delays: number[]): string {
  const { by, kind, asked, error, at, visibleAt } = call;
  const event = delays.length === 0 ? 'event lost' : delays.join() === '0' ? '' : `event after ${delays.join('s, ')}s`;
  const remarks = [error, event, visibleAt > at && `reads show it at ${clockTime(visibleAt)}`].filter(Boolean);
  const who = by.session && by.session !== by.name ? `${by.name}/${by.session}` : by.name;
  const remarked = remarks.length > 0 ? ` (${remarks.join('; ')})` : '';
  return `${who} ${kind} ${group} [${asked.join(', ')}]${remarked}${intentText(call)}`;
}

function intentText({ act, intents }: Call): string {
  const meant = [...new Set(Object.values(intents))];
  const keysOf = (intent: Intent): string[] => Object.keys(intents).filter((key) => intents[key] === intent);
  const told = meant.map((intent) => (intent === meant[0] ? intent : `but ${intent} [${keysOf(intent).join(', ')}]`));
  return act ? `  # ${[act, ...told].join(', ')}` : '';
}

export function alertText({
  outcome,
  state,
  ending,
  groupName,
  incidentId,
  findings,
  holds,
  changes,
  digest,
  operator,
}: Alert): string {
  const lists = {
    findings: findings.map(({ check, direction }) => `${check} ${direction}`),
    holds,
    added: changes?.added.map(keyOf),
    revoked: changes?.revoked.map(keyOf),
    skipped: changes?.skipped.map(({ rule, cause }) => `${keyOf(rule)}: ${cause}`),
    groups: digest?.groups.map((group) => group.groupName),
  };
  const told = Object.entries(lists).flatMap(([name, list]) => (list?.length ? `${name} [${list.join(', ')}]` : []));
  return ['ALERT', outcome, state, ending, operator?.action, groupName, incidentId, ...told].filter(Boolean).join(' ');
}
