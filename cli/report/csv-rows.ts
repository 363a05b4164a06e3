import { toolName } from '../../core/alerts/story.js';
import type { Change } from '../../core/ledger/change.js';
import { hasPorts, isIcmp } from '../../core/rules/canonical.js';
import { peerKey, type Rule, ruleKey, ruleKeys } from '../../core/rules/rule.js';
import type { Caller } from '../../core/trail/call.js';
import { goneRules } from './gone-rules.js';
import type { ReturnFinder } from './returns.js';

export const COLUMNS = [
  ...['time', 'account', 'region', 'group_id', 'group_name', 'kind', 'effect'],
  ...['direction', 'protocol', 'from_port', 'to_port', 'icmp_type', 'icmp_code', 'peer', 'rule_id', 'description'],
  ...['caller', 'caller_basis', 'session', 'source_identity', 'tool', 'user_agent', 'source_address', 'error'],
  ...['came_back', 'came_back_seconds', 'came_back_by', 'open_to_internet', 'open_seconds', 'followed_until'],
  ...['happened_after', 'incident_id', 'action', 'reason', 'why', 'entry_id'],
] as const;

export type Cells = Partial<Record<(typeof COLUMNS)[number], string | number>>;

/** What is the same in each of a change's rows. */
export function changeCells(change: Change, groupName: string | undefined): Cells {
  const { caller } = change;
  return {
    time: change.time,
    account: change.account,
    region: change.region,
    group_id: change.groupId ?? undefined,
    group_name: change.groupName ?? groupName,
    kind: change.kind,
    caller: caller?.arn,
    caller_basis: callerBasis(change),
    session: caller?.session,
    source_identity: caller?.sourceIdentity,
    tool: toolOf(change),
    user_agent: caller?.userAgent,
    source_address: caller?.sourceIp,
    error: change.error,
    followed_until: change.followedUntil,
    happened_after: change.after,
    incident_id: change.incidentId,
    action: change.action,
    reason: change.reason,
    why: change.why,
    entry_id: change.id,
  };
}

/** One for each row of the change. */
export function ruleCells(change: Change, findReturn: ReturnFinder): Cells[] {
  const { removed, added, requested = [], ruleIds = [], cameBack = [], followedUntil } = change;
  const gone = ruleKeys(goneRules(change));
  const exposures = new Map(change.openToWorld?.map((exposure) => [ruleKey(exposure.rule), exposure]));
  const spelledIds = new Set([...removed, ...added, ...requested].map(({ id }) => id));

  function removal(rule: Rule): Cells {
    if (change.kind === 'operator') return {};
    if (gone.has(ruleKey(rule))) return { came_back: followedUntil ? 'unknown' : 'no' };
    const back = findReturn(cameBack, rule);
    const by = back?.byGuardrail ? 'guardrail' : sessionOrArn(back?.caller);
    return { came_back: 'yes', came_back_seconds: back?.seconds, came_back_by: by };
  }

  function addition(rule: Rule): Cells {
    const exposure = exposures.get(ruleKey(rule));
    return exposure ? { open_to_internet: 'yes', open_seconds: exposure.seconds } : {};
  }

  const effectById = change.kind === 'revoke' && !change.error ? 'removed' : 'requested';
  const rows = [
    ...removed.map((rule) => Object.assign(accessCells('removed', rule), removal(rule))),
    ...added.map((rule) => Object.assign(accessCells('added', rule), addition(rule))),
    ...requested.map((rule) => accessCells('requested', rule)),
    ...ruleIds.filter((id) => !spelledIds.has(id)).map((id) => ({ effect: effectById, rule_id: id })),
  ];
  return rows.length > 0 ? rows : [{ effect: change.deleted ? 'group deleted' : undefined }];
}

/** EC2's -1 is written as `all`, and a range has two columns, since a spreadsheet takes `1-10` for a date. */
function accessCells(effect: string, rule: NonNullable<Change['requested']>[number]): Cells {
  const { protocol } = rule;
  const [from, to] = [rule.fromPort, rule.toPort].map((port) => (port === -1 ? 'all' : port));
  const cells: Cells = {
    effect,
    direction: rule.direction,
    protocol: protocol === '-1' ? 'all' : protocol,
    peer: peerKey(rule.peer),
    rule_id: rule.id,
    description: rule.description,
  };
  if (isIcmp(protocol)) return Object.assign(cells, { icmp_type: from, icmp_code: to });
  return Object.assign(cells, hasPorts(protocol) ? { from_port: from, to_port: to } : ALL_PORTS);
}

const ALL_PORTS: Cells = { from_port: 'all', to_port: 'all' };

function callerBasis({ caller, kind }: Change): string {
  if (!caller) return 'unknown';
  return kind === 'operator' ? 'as stated' : 'CloudTrail';
}

function toolOf({ caller, byGuardrail }: Change): string | undefined {
  if (byGuardrail) return 'guardrail';
  if (caller?.tool) return toolName(caller.tool);
  return caller?.console ? 'console' : undefined;
}

function sessionOrArn(caller: Caller | null | undefined): string | undefined {
  return caller?.session ?? caller?.arn;
}
