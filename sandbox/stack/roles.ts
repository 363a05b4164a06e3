import type { Cloud } from '../cloud.js';
import type { Role } from '../services/sts.js';
import type { Statement } from '../statement.js';
import type { ResolvedTemplate } from './template.js';

interface Policy {
  PolicyDocument: { Statement: Statement[] };
  Roles?: string[];
}

interface RoleProperties {
  Path?: string;
  Policies?: Policy[];
  AssumeRolePolicyDocument: { Statement: Role['trust'] };
}

export function roleOf(template: ResolvedTemplate, roleArn: string): Role {
  const role = template.ofType<RoleProperties>('AWS::IAM::Role').find(({ arn }) => arn === roleArn);
  if (!role) throw new Error(`The template has no role ${roleArn}.`);
  const attached = ['AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy']
    .flatMap((type) => template.ofType<Policy>(type).map(({ properties }) => properties))
    .filter(({ Roles }) => Roles?.includes(role.name));
  const { Path, Policies = [], AssumeRolePolicyDocument } = role.properties;
  return {
    name: role.name,
    path: Path,
    account: template.place.account,
    policy: [...Policies, ...attached].flatMap(({ PolicyDocument }) => PolicyDocument.Statement),
    trust: AssumeRolePolicyDocument.Statement,
  };
}

export function createRoles(template: ResolvedTemplate, { sts }: Cloud): void {
  for (const { arn } of template.ofType('AWS::IAM::Role')) sts.roles.set(arn, roleOf(template, arn));
}
