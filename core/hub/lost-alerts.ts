import { MINUTE } from '../time.js';
import type { InstallRecord } from './install-record.js';
import { isOver, MOST_TOLD, openIn, withAlert } from './open-incidents.js';
import { type HubContext, unheardEnd, unheardStart } from './trouble.js';

// Where an install's heartbeats and its alerts keep disagreeing, an alert was lost, and the hub says it instead.

/** For an alert that waits in a digest or a backlog. */
const ON_ITS_WAY = 10 * MINUTE;

/** For a record that has just been given a new condition. */
export function withLostAlerts(record: InstallRecord, context: HubContext): InstallRecord {
  const { condition, told, doubts: before } = record;
  if (!condition) return record;
  const toldOpen = told.filter(({ state }) => state === 'open');
  const isUntold = (id: string): boolean =>
    toldOpen.length < MOST_TOLD && !toldOpen.some((each) => each.incidentId === id);
  const lost = [
    ...openIn(record)
      .filter(({ incidentId }) => isUntold(incidentId))
      .map((each) => unheardStart(each, record, context)),
    ...toldOpen.filter((each) => isOver(each, condition)).map((each) => unheardEnd(each, record, context)),
  ].map((alert) => ({ ...alert, time: condition.time }));

  const now = Date.parse(condition.time);
  const since = (id: string, state: string): number =>
    before.find((each) => each.incidentId === id && each.state === state)?.since ?? now;
  const doubts = lost.map(({ incidentId, state }) => ({ incidentId, state, since: since(incidentId, state) }));
  const due = lost.filter(({ incidentId, state }) => now - since(incidentId, state) >= ON_ITS_WAY);
  return due.reduce(withAlert, {
    ...record,
    doubts: doubts.filter((each) => now - each.since < ON_ITS_WAY),
    outbox: [...record.outbox, ...due],
  });
}
