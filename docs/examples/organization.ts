import { App } from 'aws-cdk-lib';
import { OrganizationGuardrail } from 'sg-guardrail';

new OrganizationGuardrail(new App(), 'Guardrail', {
  account: '123456789012',
  email: 'oncall@example.com',
  organization: {
    id: 'o-a1b2c3d4e5',
    regions: ['us-east-1', 'eu-west-1'],
    units: [{ id: 'ou-ab12-prod0001', mode: 'alert' }, { id: 'ou-ab12-test0001' }],
    operators: ['arn:aws:iam::123456789012:role/on-call'],
  },
});
