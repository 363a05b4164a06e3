import { describe, expect, it } from 'vitest';
import * as z from 'zod/mini';
import { nextDue } from '../../core/decide/watch/schedule.js';
import { rulesOf } from '../../core/model/known-rules.js';
import { HOUR } from '../../core/time.js';
import { CHANNEL_KINDS } from '../../functions/store/channels.js';
import { decode, encode, formatOf } from '../../functions/store/format.js';
import { HUB_KINDS } from '../../functions/store/installs.js';
import { KINDS as GUARD_KINDS } from '../../functions/store/kinds.js';
import { ENTRY } from '../../functions/store/ledger.js';
import { settingsOf } from '../policy/settings.js';
import { pinnedBucket } from './pinned.js';

const KINDS = { ...GUARD_KINDS, ...CHANNEL_KINDS, ...HUB_KINDS, entry: ENTRY };
const FOLDERS = {
  groups: 'record',
  snapshots: 'snapshot',
  incidents: 'alert',
  notices: 'notice',
  ledger: 'entry',
  installs: 'install',
  owners: 'owner',
  'channels/state': 'channel',
  'channels/messages': 'message',
};
/** The kinds that format 1 lacks, and those whose fields format 2 has moved. */
const FIRST_PINNED = { alert: 2, channel: 2, message: 2, entry: 2, install: 2, owner: 2, watch: 2 };
const RESHAPED_IN_2 = [KINDS.record, KINDS.held, KINDS.index];
const LATEST = Math.max(...Object.values(KINDS).map(formatOf));

function kindOf(key) {
  const [folder, file] = key.split('/');
  return KINDS[FOLDERS[folder] ?? FOLDERS[`${folder}/${file}`] ?? file.replace('.json', '')];
}

const opened = (pinned) =>
  [...pinnedBucket(pinned)]
    .flatMap(([key, text]) => (key.endsWith('.jsonl') ? text.trimEnd().split('\n') : [text]).map((body) => [key, body]))
    .map(([key, body]) => {
      const { format, ...written } = JSON.parse(body);
      return { key, kind: kindOf(key), format, written, ...decode(kindOf(key), body) };
    });

describe.each(Array.from({ length: LATEST }, (_, index) => index + 1))('the pinned bucket of format %i', (pinned) => {
  it('has every kind of object that there was, in the format that it had then', () => {
    const formats = new Map(opened(pinned).map(({ kind, format }) => [kind, format]));
    for (const [name, kind] of Object.entries(KINDS)) {
      expect(formats.get(kind), name).toBe(
        pinned < (FIRST_PINNED[name] ?? 1) ? undefined : Math.min(pinned, formatOf(kind)),
      );
    }
  });

  it('has no object refused, and no field dropped or changed unless a migration is there to do it', () => {
    for (const { key, kind, format, written, value, problem } of opened(pinned)) {
      expect(problem, key).toBeUndefined();
      if (format > 1 || !RESHAPED_IN_2.includes(kind)) expect(value, key).toEqual(written);
    }
  });
});

it('the latest pinned bucket has every kind of work in progress', () => {
  const valuesOf = (wanted) => opened(LATEST).flatMap(({ kind, value }) => (kind === wanted ? value : []));
  const [records, [held]] = [valuesOf(KINDS.record), valuesOf(KINDS.held)];
  const has = {
    restore: records.some(({ restore }) => restore),
    'unsent alert': records.some(({ outbox }) => outbox.length > 0),
    'deferred alert': records.some(({ removals }) => removals.some(({ waitsUntil }) => waitsUntil)),
    quarantine: records.some(({ quarantine }) => quarantine),
    'flapping incident': records.some(({ incidents }) => incidents.some(({ flappingUntil }) => flappingUntil)),
    'unexplained change': records.some(({ unexplained }) => unexplained),
    'unannounced deploy': valuesOf(KINDS.sweep).some(({ deployed }) => deployed.outbox.length > 0),
    'entry of every kind': new Set(valuesOf(ENTRY).map(({ kind }) => kind)).size === 9,
    'unsent alert of a hub': valuesOf(KINDS.install).some(({ outbox }) => outbox.length > 0),
    'waiting digest': held.waiting.length > 0,
    'open digest': held.digests.length > 0,
    'undelivered message': valuesOf(KINDS.channel).some(({ waiting }) => waiting.length > 0),
    "storm's page": valuesOf(KINDS.channel).some(({ storms }) => storms.length > 0),
  };
  expect(Object.keys(has).filter((what) => !has[what])).toEqual([]);
});

/** The timers of a record, under the names that they have in format 1. */
function timersOf({ watch: { absence, settling: { since, ...settling } = {}, delay, ...times } }) {
  const absent = absence && { [absence.state === 'gone' ? 'goneAt' : 'absentSince']: absence.since };
  return { ...absent, unsettledSince: since, ...settling, rereadAt: delay?.until, ...times };
}

describe('what becomes of format 1', () => {
  const all = (wanted) => opened(1).filter(({ kind }) => kind === wanted);
  const records = all(KINDS.record);
  const withoutStanding = ({ state: _state, severity: _severity, ...alert }) => alert;

  it("a record's other fields stay as they are, and its timers move into watch", () => {
    for (const { key, written, value } of records) {
      const { knownGood: _1, problems: _2, deferred: _3, outbox: _4, restore: _5, ...others } = written;
      const { present: _6, removals: _7, incidents: _8, outbox: _9, restore: _10, watch: _11, ...kept } = value;
      expect({ ...kept, ...timersOf(value) }, key).toEqual({ ...others, recent: [], overruled: [], judgements: [] });
    }
  });

  it('knownGood becomes present and removals, with the owners, and with the holds that kept a rule out', () => {
    for (const { key, written, value } of records) {
      const known = written.knownGood.map(({ rule, since, addedBy, missingSince, judged }) => ({
        rule,
        since,
        ...(addedBy?.arn.includes('GuardRole')
          ? { restoredAt: since }
          : addedBy
            ? { owner: addedBy }
            : { original: true }),
        ...(missingSince && { noticedAt: missingSince, keptOut: judged.holds }),
      }));
      expect(value.present, key).toMatchObject(known.filter(({ noticedAt }) => !noticedAt));
      expect(value.removals, key).toMatchObject(known.filter(({ noticedAt }) => noticedAt));
    }
  });

  it('the problems of one incidentId become one incident, which names its lost and its offending rules', () => {
    for (const { key, written, value } of records) {
      const [first] = written.problems;
      expect(value.incidents, key).toHaveLength(first ? 1 : 0);
      if (!first) continue;
      const { incidentId: id, since, holds, snapshotKnownGood, finding } = first;
      const findings = written.problems.map((problem) => problem.finding);
      expect(value.incidents, key).toMatchObject([{ id, since, holds, snapshotKnownGood, findings }]);
      const lost = value.removals.filter(({ incidentId, keepsOpen }) => incidentId === id && keepsOpen);
      expect(rulesOf(finding.check === 'open-to-world' ? value.incidents[0].offending : lost), key).toEqual(
        finding.rules,
      );
    }
  });

  it('a deferred alert becomes rules that wait until the same time, and that nobody has been told of', () => {
    for (const { key, written, value } of records) {
      const waiting = value.removals.filter(({ told }) => !told).map(({ rule, waitsUntil }) => [rule, waitsUntil]);
      expect(waiting, key).toEqual(
        written.deferred.flatMap(({ at, alert }) => alert.missing.map((rule) => [rule, at])),
      );
    }
  });

  it('an unsent alert and the alert of a restore gain a state and a severity, and lose nothing', () => {
    for (const { key, written, value } of records) {
      expect(value.outbox.map(withoutStanding), key).toEqual(written.outbox);
      const restore = value.restore && { ...value.restore, alert: withoutStanding(value.restore.alert) };
      expect(restore, key).toEqual(written.restore);
    }
  });

  it("the breaker's held groups become alerts that wait for its digest", () => {
    const [{ written, value }] = all(KINDS.held);
    const [{ heldAt: since, ...summary }] = written.groups;
    const { groupId, incidentId } = summary;
    expect(value).toEqual({
      waiting: [{ lane: 'breaker', since, groupId, incidentId, state: 'open', severity: 'critical', summary }],
      recent: [],
      digests: [],
    });
  });

  it('the index loses the groups with an open incident, so that their records are read again', () => {
    const [{ written, value }] = all(KINDS.index);
    expect(Object.entries(value.groups)).toEqual(Object.entries(written.groups).filter(([, { open }]) => !open));
  });
});

describe('a record of format 1', () => {
  const records = opened(1)
    .filter(({ kind }) => kind === KINDS.record)
    .map(({ written }) => written);
  const named = (name) => structuredClone(records.find(({ group }) => group.name === name));
  const { restore } = named('interrupted');
  const empty = {
    groupId: records[0].groupId,
    seen: [],
    lastSnapshotAt: 0,
    calls: [],
    lastSeq: 0,
    judgedSeq: 0,
    problems: [],
    reported: {},
    deferred: [],
    outbox: [],
  };
  const open = (fields) => decode(KINDS.record, JSON.stringify({ format: 1, ...empty, ...fields }));

  it.each([
    ['at rest', {}, undefined, undefined],
    ['settling', { unsettledSince: 100, quietAt: 900, unexplained: 'abc' }, undefined, 900],
    ['after a stale read', { unsettledSince: 100, rereadAt: 700 }, 'stale-read', 700],
    [
      'gathering',
      { unsettledSince: 100, quietAt: 900, urgent: true, replaceJudgedAt: 90, rereadAt: 300 },
      'more-calls',
      300,
    ],
    [
      'missing from EC2',
      { unsettledSince: 1, quietAt: 1, absentSince: 1, rereadAt: 400_000 },
      'missing-group',
      400_000,
    ],
    ['backing off a restore', { restore, rereadAt: 800, resendAt: 800 }, 'restore', 800],
    ['of a deleted group', { goneAt: 50 }, undefined, undefined],
  ])('that is %s keeps its timers, and is due when it was', (_, timers, reason, dueAt) => {
    const { value } = open({ ...timers, dueAt });
    const { restore: _restore, ...times } = timers;
    expect(timersOf(value)).toEqual({ ...times, dueAt });
    expect([value.watch.delay?.reason, nextDue(value, settingsOf(), 200)]).toEqual([reason, dueAt]);
  });

  it('keeps an exposure as offending, however late its event came and whether or not the known good had it', () => {
    const { knownGood, ...record } = named('unsent');
    const [exposure, ...others] = knownGood;
    for (const known of [[{ ...exposure, since: exposure.since - HOUR }, ...others], others]) {
      const { value } = open({ ...record, knownGood: known });
      expect(rulesOf(value.incidents[0].offending)).toEqual([exposure.rule]);
      expect(rulesOf(value.present)).toContainEqual(exposure.rule);
    }
  });

  it('leaves out what a failed replace did not ask for again', () => {
    const record = named('interrupted');
    const dropped = record.problems[0].finding.rules.pop();
    delete record.knownGood.at(-1).keptBy;
    const { removals } = open(record).value;
    expect(removals.map(({ rule, dropped, keepsOpen }) => [rule, dropped, keepsOpen])).toEqual([
      [record.problems[0].finding.rules[0], undefined, 'critical'],
      [dropped, true, undefined],
    ]);
  });

  it.each([
    [false, ['a key']],
    [true, undefined],
  ])("with an operator's restore half done, and keepExtra %s, has the target %j", (keepExtra, target) => {
    const alert = { ...restore.alert, outcome: 'operator', operator: { action: 'restore' } };
    const { value } = open({ restore: { ...restore, alert, target: { keys: ['a key'], keepExtra } } });
    expect([value.restore.target, value.restore.alert.severity]).toEqual([target, 'info']);
  });

  it.each([
    ['The problem is gone.', 'fixed'],
    ['The group as it stands was accepted as the known good.', 'accepted'],
    ['The group was deleted.', 'deleted'],
  ])('with an unsent resolved that says "%s" gives it the ending %s', (note, ending) => {
    const { value } = open({ outbox: [{ ...restore.alert, outcome: 'resolved', notes: [note] }] });
    expect(value.outbox).toMatchObject([{ state: 'closed', severity: 'info', ending }]);
  });

  it.each([
    [{ unsettledSince: 'soon' }, 'watch.settling.since'],
    [{ problems: undefined }, 'removals'],
    [{ knownGood: [{ since: 1 }] }, 'removals'],
  ])('with %j is corrupt, and not repaired by the migration', (fields, path) => {
    expect(open(fields)).toEqual({ problem: `is corrupt at ${path}` });
  });
});

describe('a kind of object', () => {
  const append = (letter) => (older) => ({ steps: older.steps + letter });
  const kind = { schema: z.object({ steps: z.string() }), migrations: [append('a'), append('b')] };

  it.each([
    [1, { value: { steps: 'ab' } }],
    [2, { value: { steps: 'b' } }],
    [3, { value: { steps: '' } }],
    [4, { problem: 'has format 4, and this release reads up to format 3' }],
    ...[0, -1, 1.5, '1', null].map((format) => [format, { problem: 'is corrupt: it has no format version' }]),
  ])('in format %j gives %j', (format, result) => {
    expect(decode(kind, JSON.stringify({ format, steps: '' }))).toEqual(result);
  });

  it('is written in its own format, whichever the other kinds have', () => {
    expect(JSON.parse(encode(kind, { steps: '' })).format).toBe(3);
    expect(JSON.parse(encode(KINDS.breaker, { restores: [] })).format).toBe(1);
  });
});
