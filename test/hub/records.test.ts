import fc from 'fast-check';
import { expect, it } from 'vitest';
import { installStatus } from '../../core/hub/install-status.js';
import { withAlert } from '../../core/hub/open-incidents.js';
import { beginWatch, heard, watched } from '../../core/hub/silence.js';
import { HOUR, isoTime, MINUTE } from '../../core/time.js';
import { settingsOf } from '../policy/settings.js';
import { alert, GROUP, incident } from '../sample-alerts.js';

const T = Date.parse('2027-01-01T00:00:00Z');
const NEW = { account: '222233334444', region: 'eu-west-1', since: T, told: [], doubts: [], outbox: [] };
const settings = settingsOf();
const at = (now) => ({ settings, now, account: '111122223333', region: 'us-east-1', partition: 'aws' });

function heartbeat(time, ids, more = {}) {
  const open = [...ids].map((incidentId) => ({ incidentId, groupId: GROUP, severity: 'critical', checks: [] }));
  const counts = { openNotShown: 0, unreadable: 0, pauses: 0, quarantines: 0 };
  const condition = { isHeard: true, mode: 'restore', settingsVersion: 'a', logging: true, open, ...counts, ...more };
  return { time: isoTime(time), version: '1', condition };
}

it('shows what is open, in whatever order and however often alerts and heartbeats arrive', () => {
  const step = fc.record({
    what: fc.constantFrom(0, 1, 2, 'heartbeat', 'blind heartbeat'),
    minutes: fc.integer({ min: 1, max: 20 }),
    arrivals: fc.array(fc.nat(1000), { minLength: 1, maxLength: 2 }),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 15 }), (steps) => {
      const open = new Set();
      let now = T;
      const deliveries = steps.flatMap(({ what, minutes, arrivals }) => {
        now += minutes * MINUTE;
        let deliver = (record) => record;
        if (typeof what === 'number') {
          const incidentId = incident(what);
          const state = open.delete(incidentId) ? 'closed' : open.add(incidentId) && 'open';
          const sent = alert({ incidentId, state, time: isoTime(now) });
          deliver = (record) => withAlert(record, sent);
        } else {
          const sent = { ...heartbeat(now, open), ...(what !== 'heartbeat' && { condition: undefined }) };
          deliver = (record) => heard(record, sent, at(now));
        }
        return arrivals.map((arrival) => ({ arrival, deliver }));
      });
      const record = deliveries.sort((a, b) => a.arrival - b.arrival).reduce((each, { deliver }) => deliver(each), NEW);
      expect(new Set(installStatus(record, at(now)).open.map(({ incidentId }) => incidentId))).toEqual(open);
    }),
    { seed: 16, numRuns: 3000 },
  );
});

it('a heartbeat that was read just before an incident was stored does not hide it', () => {
  const told = withAlert(NEW, alert({ state: 'open', time: isoTime(T) }));
  expect(installStatus(heard(told, heartbeat(T + 1000, []), at(T + 2000)), at(T + 2000)).state).toBe('open');
});

it.each([
  [{}, 'ok'],
  [{ logging: false }, 'blind'],
  [{ isHeard: false }, 'blind'],
  [{ unreadable: 1 }, 'blind'],
  [{ openNotShown: 1 }, 'open'],
])('an install whose condition has %j is %s', (more, state) => {
  expect(installStatus(heard(NEW, heartbeat(T, [], more), at(T)), at(T)).state).toBe(state);
});

it('after a gap of its own the hub waits for the queued heartbeats, and shows no green meanwhile', () => {
  const record = heard(NEW, heartbeat(T, []), at(T));
  const back = T + 5 * HOUR;
  let state = { startedAt: T, hearingSince: T };
  const troubles = [0, 15, 30, 45, 60].map((minutes) => {
    const context = at(back + minutes * MINUTE);
    state = beginWatch(state, context);
    return watched(record, { isExpected: true, ...state }, context).trouble?.kind;
  });
  expect(troubles).toEqual([undefined, undefined, undefined, undefined, 'silent']);
  expect(installStatus(record, at(back)).state).toBe('silent');
});

it('an old heartbeat that arrives late ends no silence', () => {
  const silent = watched(heard(NEW, heartbeat(T, []), at(T)), { isExpected: true }, at(T + 2 * HOUR));
  expect(heard(silent, heartbeat(T + 15 * MINUTE, []), at(T + 2 * HOUR)).trouble).toEqual(silent.trouble);
});

it('where no alert is lost, the hub adds none, however late they come within ten minutes', () => {
  const opened = alert({ state: 'open', time: isoTime(T) });
  let record = NEW;
  for (let minute = 1; minute <= 40; minute++) {
    const now = T + minute * MINUTE;
    if (minute === 10) record = withAlert(record, opened);
    if (minute === 29) record = withAlert(record, { ...opened, state: 'closed', time: isoTime(T + 20 * MINUTE) });
    record = heard(record, heartbeat(now, minute < 20 ? [opened.incidentId] : []), at(now));
  }
  expect([record.outbox, record.doubts]).toEqual([[], []]);
});

it.each([
  ['a trail that is still off', { groupId: null }, { logging: false }, []],
  ['a trail that logs again', { groupId: null }, {}, ['expired']],
  ['a record that is still unreadable', {}, { unreadable: 1 }, []],
  ['an incident that may be on a later page', {}, { openNotShown: 1 }, []],
  ['an alarm', { groupId: null, incidentId: 'alarm-1' }, {}, []],
])('without an end for %s, the hub ends it only if the heartbeats show that it is over', (_, about, more, endings) => {
  const told = withAlert(NEW, alert({ state: 'open', time: isoTime(T), ...about }));
  const beats = [15, 30, 45].map((minutes) => T + minutes * MINUTE);
  const { outbox } = beats.reduce((record, now) => heard(record, heartbeat(now, [], more), at(now)), told);
  expect(outbox.map(({ ending }) => ending)).toEqual(endings);
});
