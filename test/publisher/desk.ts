import { snsMessage } from '../../core/alerts/sns-message.js';
import { blankAlert } from '../../core/decide/blank-alert.js';
import { publish } from '../../functions/act/publisher.js';
import { handleBatch } from '../../functions/guard/batch.js';
import { contextOf } from '../../functions/services.js';
import { settingsOf } from '../policy/settings.js';

const INSTALL = { account: '123456789012', region: 'eu-west-1', partition: 'aws', controlFunctionName: 'control' };

export const rules = (count) =>
  Array.from({ length: count }, (_, n) => ({
    direction: 'ingress',
    protocol: 'tcp',
    fromPort: n,
    toPort: n,
    peer: { kind: 'ipv4', cidr: '10.0.0.0/16' },
    description: '"'.repeat(100),
  }));

/** The publisher and the guard's reminders, with a bucket, a queue and a topic in memory and no EC2. */
export function desk(settings = {}) {
  let now = Date.parse('2027-01-04T12:00:00Z');
  let version = 0;
  const objects = new Map();
  const queue = [];
  const port =
    (name, effect) =>
    async (...args) => {
      const call = `${name} ${typeof args[0] === 'string' ? args[0] : ''}`;
      it.calls.push(call);
      const fault = it.fault(call);
      if (fault === 'before') throw new Error(`Failed: ${call}`);
      const result = effect(...args);
      if (fault === 'after') throw new Error(`No answer: ${call}`);
      return result;
    };
  const services = {
    ...INSTALL,
    settings: settingsOf(settings),
    bucket: {
      get: port('get', (key) => objects.get(key)),
      put: port('put', (key, body, over) => {
        if (objects.get(key)?.etag !== over) return undefined;
        objects.set(key, { body, etag: `${++version}` });
        return `${version}`;
      }),
      list: port('list', (prefix) =>
        [...objects.keys()]
          .filter((key) => key.startsWith(prefix))
          .sort()
          .map((key) => ({ key })),
      ),
    },
    queue: { send: port('remind', (body, delay) => queue.push({ body, at: now + delay * 1000, receives: 0 })) },
    ledger: { send: port('enter', () => {}) },
    inbox: { retryAfter: async () => {}, setAside: async (body) => it.deadLetters.push(body) },
    topic: {
      publish: port('publish', (alert) =>
        it.sent.push(JSON.parse(JSON.parse(snsMessage(alert, INSTALL).Message).default)),
      ),
    },
    clock: { now: () => now, sleep: async () => {} },
    log: { info() {}, warn() {}, error() {}, count() {} },
  };
  const alert = (n, fields) => ({
    ...blankAlert(contextOf(services), 'alerted', ''),
    incidentId: `inc-${n}`,
    groupId: `sg-${String(n).padStart(8, '0')}`,
    ...fields,
  });
  const it = {
    services,
    objects,
    queue,
    calls: [],
    sent: [],
    deadLetters: [],
    invocations: 0,
    fault: () => undefined,
    opened: (n, { lost = 1, ...fields } = {}) => {
      const findings = [{ check: 'empty-group', direction: 'ingress', rules: rules(lost), message: 'None is left.' }];
      return alert(n, { state: 'open', findings, missing: rules(lost), ...fields });
    },
    ended: (n, ending = 'fixed') => alert(n, { outcome: 'resolved', severity: 'info', ending }),
    publish: (...alerts) => Promise.all(alerts.map((each) => publish(services, each))),
    /** What was said, in a message of its own or in a digest, each as `inc-1 open`. */
    told: () =>
      it.sent.flatMap((each) => each.digest?.groups ?? each).map(({ incidentId, state }) => `${incidentId} ${state}`),
    async advance(seconds) {
      const end = now + seconds * 1000;
      while (queue.sort((a, b) => a.at - b.at)[0]?.at <= end) {
        const { body, at, receives } = queue.shift();
        now = Math.max(now, at);
        it.invocations++;
        const failed = await handleBatch(services, [{ id: 'm', body: JSON.stringify(body), receives: receives + 1 }]);
        if (failed.length > 0) queue.push({ body, at: now + 1000, receives: receives + 1 });
      }
      now = end;
    },
  };
  return it;
}
