import { groupBy } from '../group-by.js';
import { isTrusted } from '../policy/trust.js';
import type { DeployTool } from '../trail/call.js';
import { isNews, type Told } from './alerts.js';

/** A role or user that left a direction of a group without rules. */
export interface Emptier {
  arn: string;
  /** One that did it with a deploy tool is no responder. */
  tool?: DeployTool;
  times: number;
  groupIds: string[];
  last: string;
  /** `trustedCallers` names it already. */
  isTrusted: boolean;
}

/** The candidates for `trustedCallers` come first. `alerts` are oldest first. */
export function emptiersIn(alerts: readonly Told[], trustedCallers: readonly string[]): Emptier[] {
  const wipes = alerts
    .filter(isNews)
    .flatMap(({ checks, caller, groupId, time }) =>
      caller && groupId && checks.includes('empty-group') ? { caller, groupId, time } : [],
    );
  return [...groupBy(wipes, ({ caller }) => `${caller.arn} ${caller.tool}`).values()]
    .map((some): Emptier => {
      const { caller, time: last } = some.at(-1) as (typeof wipes)[number];
      const groupIds = [...new Set(some.map(({ groupId }) => groupId))];
      return {
        arn: caller.arn,
        tool: caller.tool,
        times: some.length,
        groupIds,
        last,
        isTrusted: isTrusted(caller, trustedCallers),
      };
    })
    .sort((a, b) => Number(!!a.tool) - Number(!!b.tool) || b.times - a.times);
}
