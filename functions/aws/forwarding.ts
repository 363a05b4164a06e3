import { FORWARD_FUNCTION } from '../../core/hub-names.js';
import type { Forwarding } from '../ports.js';
import { type MemberVariable, type StackInfo, variable } from './deployment.js';
import { awsUndelivered } from './undelivered.js';

/** Undefined in a single install. */
export function awsForwarding({ partition, region, account }: StackInfo): Forwarding | undefined {
  const hubAccount = process.env['HUB_ACCOUNT' satisfies MemberVariable];
  if (hubAccount === undefined) return undefined;
  return {
    hub: { account: hubAccount, region: variable('HUB_REGION') },
    functionArn: `arn:${partition}:lambda:${region}:${account}:function:${FORWARD_FUNCTION}`,
    backlog: awsUndelivered(region, variable('HUB_BACKLOG_URL')),
  };
}
