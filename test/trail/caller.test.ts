import { describe, expect, it } from 'vitest';
import { callIn } from './sample.js';

const callerWith = (changes: object) => callIn('delete', changes).caller;
const IAM = 'arn:aws:iam::123456789012';
const STS = 'arn:aws:sts::123456789012';
const TERRAFORM = 'APN/1.0 HashiCorp/1.0 Terraform/1.11.5 terraform-provider-aws/6.46.0';

describe('the caller', () => {
  it('is the role, with the session and the person behind it', () => {
    expect(callIn('modify-one-rule').caller).toStrictEqual({
      arn: `${IAM}:role/admin`,
      session: `${STS}:assumed-role/admin/on-call`,
      userAgent: 'Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0',
      sourceIp: '192.0.2.10',
      sourceIdentity: 'on-call@example.com',
      console: true,
    });
  });

  const issuedBy = (arn: string) => ({ sessionContext: { sessionIssuer: { arn } } });
  it.each([
    [{ type: 'Root', arn: `${IAM}:root` }, `${IAM}:root`, undefined],
    [{ type: 'IAMUser', arn: `${IAM}:user/ops`, sessionContext: { sessionIssuer: {} } }, `${IAM}:user/ops`, undefined],
    [{ type: 'Role', arn: `${IAM}:role/ci` }, `${IAM}:role/ci`, undefined],
    [
      { type: 'AssumedRole', arn: `${STS}:assumed-role/ci/7`, ...issuedBy(`${IAM}:role/team/ci`) },
      `${IAM}:role/team/ci`,
      `${STS}:assumed-role/ci/7`,
    ],
    [{ type: 'AssumedRole', arn: `${STS}:assumed-role/ci/7` }, `${IAM}:role/ci`, `${STS}:assumed-role/ci/7`],
    [
      { type: 'FederatedUser', arn: `${STS}:federated-user/x`, ...issuedBy(`${IAM}:user/broker`) },
      `${IAM}:user/broker`,
      `${STS}:federated-user/x`,
    ],
    [{ type: 'AWSService', invokedBy: 'fms.amazonaws.com' }, 'fms.amazonaws.com', undefined],
    [
      { type: 'AWSAccount', accountId: '210987654321', principalId: 'AIDA1' },
      'AWSAccount 210987654321 AIDA1',
      undefined,
    ],
    [{ type: 'Directory', accountId: '123456789012', arn: '' }, 'Directory 123456789012', undefined],
    [{ type: 'IdentityCenterUser', onBehalfOf: { userId: 'u-1' } }, 'IdentityCenterUser u-1', undefined],
    [{}, 'Unknown', undefined],
  ])('of %j is %s', (userIdentity, arn, session) => {
    const caller = callerWith({ userIdentity });
    expect([caller.arn, caller.session]).toEqual([arn, session]);
  });

  it.each([
    [TERRAFORM, 'terraform'],
    [`[${TERRAFORM}]`, 'terraform'],
    [`${TERRAFORM} OpenTofu/1.11.5`, 'opentofu'],
    [`${TERRAFORM} crossplane-provider-aws/v2.5.0`, 'crossplane'],
    [`APN/1.0 Pulumi/1.0 ${TERRAFORM}`, 'pulumi'],
    ['Boto3/1.40.0 APN/1.0 Ansible/2.19.0 amazon.aws/10.1.0', 'ansible'],
    ['cloudformation.amazonaws.com', 'cloudformation'],
    ['aws-cli/2.31.4 exec-env/terraform-runner', undefined],
    ['elbv2.k8s.aws/v2.13.0', undefined],
    [undefined, undefined],
  ])('with the user agent %s uses the deploy tool %s', (userAgent, tool) => {
    expect(callerWith({ userAgent }).tool).toBe(tool);
  });

  it('is CloudFormation when that service made the call, whatever the user agent', () => {
    expect(callIn('create', { userAgent: 'AWS Internal' }).caller.tool).toBe('cloudformation');
  });

  it('is told by the whole user agent, of which only the start is kept', () => {
    const caller = callerWith({ userAgent: `${TERRAFORM} ${'x'.repeat(500)} crossplane-provider-aws/v2.5.0` });
    expect([caller.tool, caller.userAgent?.length]).toEqual(['crossplane', 200]);
  });
});
