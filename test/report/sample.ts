import { reportPage } from '../../cli/report/html/page.js';

const ACCOUNT = '111122223333';
const SINCE = Date.parse('2026-10-01T00:00:00Z');

/** So many days and seconds into the period of 90 days. */
export const at = (days, seconds = 0) => new Date(SINCE + days * 86_400_000 + seconds * 1000).toISOString();

export const DEPLOY = {
  arn: `arn:aws:iam::${ACCOUNT}:role/deploy`,
  session: `arn:aws:sts::${ACCOUNT}:assumed-role/deploy/run-7`,
  tool: 'terraform',
  userAgent: 'APN/1.0 HashiCorp/1.0 Terraform/1.9.8 (+https://www.terraform.io) terraform-provider-aws/5.72.1',
  sourceIp: '198.51.100.7',
};
export const ALICE = { arn: `arn:aws:iam::${ACCOUNT}:user/alice`, console: true, sourceIp: '203.0.113.9' };
const GUARD = { arn: `arn:aws:iam::${ACCOUNT}:role/guard` };

export function tcp(port, cidr, description) {
  return {
    direction: 'ingress',
    protocol: 'tcp',
    fromPort: port,
    toPort: port,
    peer: { kind: 'ipv4', cidr },
    description,
  };
}

export const offices = (length) => Array.from({ length }, (_, n) => tcp(443, `10.8.${n}.0/24`, `Office ${n}`));

let entries = 0;

export function change(kind, time, fields = {}) {
  const id = `5f0c2a1e-7b3d-4c58-9e21-${String(++entries).padStart(12, '0')}`;
  return { id, time, account: ACCOUNT, region: 'us-east-1', kind, caller: DEPLOY, added: [], removed: [], ...fields };
}

function incident(incidentId, time, fields = {}) {
  const usual = { outcome: 'restored', severity: 'critical', checks: ['failed-replace'], holds: [], caller: DEPLOY };
  return { incidentId, time, ...usual, isOpen: false, lostSeconds: 0, ...fields };
}

export function group(groupId, groupName, { changes = [], incidents = [], gaps = [] }) {
  const lostSeconds = incidents.reduce((sum, each) => sum + each.lostSeconds, 0);
  return { groupId, groupName, changes: changes.map((each) => ({ groupId, ...each })), incidents, gaps, lostSeconds };
}

export function report(groups, { totals, ...fields } = {}) {
  const changes = groups.flatMap((each) => each.changes);
  const incidents = groups.flatMap((each) => each.incidents);
  const failedCalls = changes.filter(({ error }) => error).length;
  return {
    ...{ account: ACCOUNT, region: 'us-east-1', since: at(0), until: at(90), warnings: [], groups, ...fields },
    totals: {
      changes: changes.filter(({ kind, error }) => kind !== 'operator' && !error).length,
      failedCalls,
      incidents: incidents.length,
      restores: { automatic: incidents.filter(({ outcome }) => outcome === 'restored').length, byOperator: 0 },
      lostSeconds: groups.reduce((sum, each) => sum + each.lostSeconds, 0),
      ...totals,
    },
  };
}

/** A deploy that revokes `before` and authorizes `after` four seconds later. */
export function replace(day, before, after = before) {
  const stillGone = before.filter((rule) => !after.includes(rule));
  const cameBack = [{ time: at(day, 4), seconds: 4, caller: DEPLOY, rules: before.length - stillGone.length }];
  return {
    changes: [
      change('revoke', at(day), { removed: before, cameBack, ...(stillGone.length > 0 && { stillGone }) }),
      change('authorize', at(day, 4), { added: after }),
    ],
    gaps: [{ from: at(day), until: at(day, 4), rules: before }],
  };
}

function database() {
  const rules = [tcp(5432, '10.0.0.0/16', 'Application servers'), tcp(5432, '10.9.0.0/24', 'Reporting')];
  const byGuardrail = { caller: GUARD, byGuardrail: true };
  const why = 'A deploy revoked 2 rules, and EC2 rejected the call that was to add them again.';
  const healthy = replace(12.4, rules);
  return group('sg-0a1b2c3d4e5f60001', 'orders-db', {
    changes: [
      ...healthy.changes,
      change('revoke', at(40.6), {
        removed: rules,
        cameBack: [{ time: at(40.6, 2), seconds: 2, rules: 2, ...byGuardrail }],
      }),
      change('authorize', at(40.6, 1), { error: 'InvalidParameterValue', requested: [rules[0], rules[0]] }),
      change('authorize', at(40.6, 2), { added: rules, incidentId: 'inc-db', why, ...byGuardrail }),
    ],
    incidents: [incident('inc-db', at(40.6, 2), { why, lostSeconds: 2, ending: 'fixed', endedAt: at(40.6, 2) })],
    gaps: [...healthy.gaps, { from: at(40.6), until: at(40.6, 2), rules, incidentId: 'inc-db' }],
  });
}

function cache() {
  const rules = [tcp(6379, '10.0.0.0/16', 'Workers')];
  const held = { outcome: 'alerted', checks: ['empty-group'], holds: ['alert-mode'], wouldRestore: 'all' };
  return group('sg-0a1b2c3d4e5f60002', 'session-cache', {
    changes: [change('unexplained', at(86), { caller: null, after: at(86, -900), removed: rules })],
    incidents: [incident('inc-cache', at(86), { ...held, caller: null, isOpen: true, lostSeconds: 4 * 86_400 })],
    gaps: [{ from: at(86), until: at(90), isOpen: true, rules, incidentId: 'inc-cache' }],
  });
}

function loadBalancer() {
  const before = offices(60);
  const deploy = replace(55.5, before, [...before.slice(0, 59), tcp(443, '10.20.0.0/24', 'Lisbon office')]);
  const ssh = tcp(22, '0.0.0.0/0', 'debugging');
  return group('sg-0a1b2c3d4e5f60003', 'public-alb', {
    changes: [
      ...deploy.changes,
      change('authorize', at(70.7), { caller: ALICE, added: [ssh], openToWorld: [{ rule: ssh, seconds: 250 }] }),
      change('revoke', at(70.7, 250), { caller: ALICE, removed: [ssh] }),
    ],
    gaps: deploy.gaps,
  });
}

export function sampleReport() {
  const pause = change('operator', at(20.3), { caller: ALICE, action: 'pause', reason: 'Moving to the new VPC' });
  return report([cache(), database(), loadBalancer(), group(null, undefined, { changes: [pause] })], {
    warnings: ['The ledger of 2026-11-03 could not be read, so that day is missing.'],
    totals: { trial: { all: 1, some: 0, none: 0, lostSeconds: 4 * 86_400 } },
  });
}

/** Each group has 18 replaces, and every third group has 60 rules. */
export function largeReport(groups) {
  const lists = [offices(60), offices(3), offices(1)];
  return report(
    Array.from({ length: groups }, (_, n) => {
      const deploys = Array.from({ length: 18 }, (_, deploy) => replace(deploy * 5 + n / groups, lists[n % 3]));
      const [changes, gaps] = ['changes', 'gaps'].map((list) => deploys.flatMap((deploy) => deploy[list]));
      if (n % 10 === 0) changes[0].caller = ALICE;
      return group(`sg-${n.toString(16).padStart(17, '0')}`, `service-${n}`, { changes, gaps });
    }),
  );
}

/** `text` is in every field that holds a string, but for times and names from a fixed list. */
export function reportFilledWith(text) {
  const caller = { arn: text, session: text, userAgent: text, sourceIp: text, sourceIdentity: text };
  const rule = { ...tcp(22, text, text), id: text };
  const filled = change('operator', at(1), {
    ...{ id: text, account: text, region: text, groupName: text, caller, vpcId: text, incidentId: text },
    ...{ action: 'restore', why: text, reason: text, tags: [{ key: text, value: text }], ruleIds: [`${text}.`] },
    ...{ added: [rule], removed: [rule], requested: [{ ...rule, protocol: text }], openToWorld: [{ rule }] },
    cameBack: [{ time: at(2), seconds: 1, caller, rules: 1 }],
  });
  const timeline = group(text, text, {
    changes: [filled, change('revoke', at(3), { error: text })],
    incidents: [incident(text, at(1), { caller, why: text })],
    gaps: [{ from: at(1), until: at(2), rules: [rule], incidentId: text }],
  });
  return report([timeline], { account: text, region: text, warnings: [text] });
}

export function extrasFilledWith(text) {
  return { title: text, lead: text, sections: [{ title: text, text: [text], columns: [text], rows: [[text]] }] };
}

export const pageOf = (report, extras?) => [...reportPage(report, extras)].join('');
