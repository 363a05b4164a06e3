import { globMatches } from './glob.js';
import type { Place } from './identity.js';
import type { Statement } from './statement.js';

/** One permission that a request needs. */
export interface Need {
  action: string;
  resource: string;
  context?: Record<string, string | undefined>;
}

/** The condition keys of every request that a caller of `callerAccount` makes to a place. */
export function globalContext({ account, region }: Place, callerAccount = account): Need['context'] {
  return {
    'aws:RequestedRegion': region,
    'aws:PrincipalAccount': callerAccount,
    'aws:ResourceAccount': account,
    'aws:SecureTransport': 'true',
  };
}

function holds(operator: string, wanted: string[], value: string | undefined): boolean {
  if (operator === 'Null') return wanted.includes(String(value === undefined));
  const parts = /^(?:(?:String|Arn)(Not)?(Equals|Like)|Bool)(IfExists)?$/.exec(operator);
  if (!parts) throw new Error(`The local account does not know the IAM condition operator ${operator}.`);
  const [, not, comparison, ifExists] = parts;
  if (value === undefined) return Boolean(ifExists ?? not);
  const wildcards = comparison === 'Like' || operator.startsWith('Arn');
  return wanted.some((one) => (wildcards ? globMatches(one, value) : one === value)) !== Boolean(not);
}

function applies(statement: Statement, need: Need): boolean {
  const context = Object.entries(need.context ?? {});
  const given = (key: string): string | undefined =>
    context.find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  return (
    [statement.Action].flat().some((action) => globMatches(action.toLowerCase(), need.action.toLowerCase())) &&
    [statement.Resource].flat().some((resource) => globMatches(resource, need.resource)) &&
    Object.entries(statement.Condition ?? {}).every(([operator, keys]) =>
      Object.entries(keys).every(([key, wanted]) => holds(operator, [wanted].flat().map(String), given(key))),
    )
  );
}

export function effectsOf(policy: readonly Statement[], need: Need): Statement['Effect'][] {
  return policy.filter((statement) => applies(statement, need)).map(({ Effect }) => Effect);
}

export function allows(policy: readonly Statement[] | undefined, need: Need): boolean {
  if (!policy) return true;
  const effects = effectsOf(policy, need);
  return effects.includes('Allow') && !effects.includes('Deny');
}
