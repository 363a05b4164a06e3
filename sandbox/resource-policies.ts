import { allows, effectsOf, globalContext, type Need } from './iam.js';
import { type Identity, type Place, principalArn } from './identity.js';
import type { Statement } from './statement.js';

export interface ResourceStatement extends Statement {
  Principal: '*' | { AWS?: string | string[]; Service?: string | string[] };
}

function naming(statements: ResourceStatement[], kind: 'AWS' | 'Service', names: string[]): ResourceStatement[] {
  return statements.filter(
    ({ Principal }) =>
      Principal === '*' || Principal.AWS === '*' || names.some((name) => [Principal[kind]].flat().includes(name)),
  );
}

/** Whether a resource's policy lets a caller in, by its own ARN or by its account's. The caller needs the right too. */
export function admits(statements: ResourceStatement[], identity: Identity, need: Need): boolean {
  const { account = '' } = identity;
  const arn = principalArn(identity);
  const context = { ...need.context, 'aws:PrincipalArn': arn, 'aws:PrincipalIsAWSService': 'false' };
  return allows(naming(statements, 'AWS', [arn, account, `arn:aws:iam::${account}:root`]), { ...need, context });
}

/** The policies of buckets, queues, topics and buses, and what they let callers and AWS's services do. */
export class ResourcePolicies {
  /** By the resource's ARN. */
  readonly attached = new Map<string, { statements: ResourceStatement[] }>();

  constructor(
    private readonly place: Place,
    private readonly organizationOf: (account: string) => string | undefined,
  ) {}

  /** Within one account either policy may allow, and a Deny in either wins. */
  allowsIdentity(identity: Identity, need: Need): boolean {
    const arn = principalArn(identity);
    const context = { ...this.#context(identity, need), 'aws:PrincipalArn': arn, 'aws:PrincipalIsAWSService': 'false' };
    const asked = { ...need, context };
    const statements = naming(this.#statements(need), 'AWS', [arn]);
    if (!identity.policy) return !effectsOf(statements, asked).includes('Deny');
    return allows([...identity.policy, ...statements], asked);
  }

  /** The owner's half of a request from another account. */
  allowsOutsider(identity: Identity, need: Need): boolean {
    return admits(this.#statements(need), identity, { ...need, context: this.#context(identity, need) });
  }

  /** A service has no policy of its own. `sourceArn` is the rule, topic or alarm that it acts for. */
  allowsService(service: string, sourceArn: string, need: Need): boolean {
    const context = {
      ...globalContext(this.place),
      'aws:SourceArn': sourceArn,
      'aws:SourceAccount': this.place.account,
      'aws:PrincipalIsAWSService': 'true',
    };
    return allows(naming(this.#statements(need), 'Service', [service]), { ...need, context });
  }

  #context({ account = this.place.account }: Identity, { context }: Need): Need['context'] {
    return { ...globalContext(this.place, account), 'aws:PrincipalOrgID': this.organizationOf(account), ...context };
  }

  #statements({ resource }: Need): ResourceStatement[] {
    // An object is under its bucket's policy.
    const owner = resource.startsWith('arn:aws:s3:') ? resource.replace(/\/.*/s, '') : resource;
    return this.attached.get(owner)?.statements ?? [];
  }
}
