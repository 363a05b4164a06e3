import { App, Stack } from 'aws-cdk-lib';
import { SecurityGroupGuardrail } from 'sg-guardrail';

const stack = new Stack(new App(), 'Platform');
new SecurityGroupGuardrail(stack, 'Guardrail', { mode: 'alert', email: 'oncall@example.com' });
