import type { Caller, DeployTool } from './call.js';
import { type TrailRecord, text } from './shapes.js';

/** The first match wins: the first three are built on Terraform's provider, and carry its mark as well. */
const TOOL_MARKS: [DeployTool, RegExp][] = [
  ['crossplane', /\bcrossplane[\w-]{0,40}\//i],
  ['pulumi', /\bpulumi[\w-]{0,40}\//i],
  ['opentofu', /\bopentofu\//i],
  ['terraform', /\bterraform(-provider-aws)?\//i],
  ['ansible', /\bansible\//i],
  ['ack', /\baws-controllers-k8s\//i],
  // A stack that Service Catalog launched may call under that service's name.
  ['cloudformation', /\b(cloudformation|servicecatalog)\.amazonaws\.com\b/],
];
const CONSOLE_AGENT = /^(signin|console(\.ec2)?)\.amazonaws\.com$/;
const ROLE_SESSION = /^arn:([\w-]+):sts::(\d+):assumed-role\/([^/]+)\/.*$/;
const USER_AGENT_KEPT = 200;

export function callerOf(record: TrailRecord): Caller {
  const { userIdentity: identity, sourceIPAddress: sourceIp } = record;
  const userAgent = text(record.userAgent);
  const marks = `${userAgent} ${text(identity.invokedBy)}`;
  const tool = TOOL_MARKS.find(([, mark]) => mark.test(marks))?.[0];

  const caller: Caller = { arn: principal(identity) };
  if (identity.arn && identity.arn !== caller.arn) caller.session = identity.arn;
  if (tool) caller.tool = tool;
  if (userAgent) caller.userAgent = userAgent.slice(0, USER_AGENT_KEPT);
  if (sourceIp) caller.sourceIp = sourceIp;
  if (identity.sessionContext?.sourceIdentity) caller.sourceIdentity = identity.sessionContext.sourceIdentity;
  if (text(record.sessionCredentialFromConsole) === 'true' || CONSOLE_AGENT.test(userAgent)) caller.console = true;
  return caller;
}

/** An identity that has no ARN gets a name that is none, so that it cannot pass for a trusted role or user. */
function principal(identity: TrailRecord['userIdentity']): string {
  const issuer = identity.sessionContext?.sessionIssuer?.arn;
  if (issuer) return issuer;
  // A session's ARN holds the name of its role, though not the path.
  if (identity.arn) return roleOf(identity.arn);
  if (identity.invokedBy) return identity.invokedBy;
  const parts = [identity.type, identity.accountId, identity.principalId ?? identity.onBehalfOf?.userId];
  return parts.filter(Boolean).join(' ') || 'Unknown';
}

/** The role of a session, without its path. Any other ARN stays as it is. */
function roleOf(arn: string): string {
  return arn.replace(ROLE_SESSION, 'arn:$1:iam::$2:role/$3');
}

/** Of the STS identity that a request gives as its sender. */
export function statedCaller(identity: string): Caller {
  const arn = roleOf(identity);
  return arn === identity ? { arn } : { arn, session: identity };
}
