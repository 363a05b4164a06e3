export { SecurityGroupGuardrail, type SecurityGroupGuardrailProps } from './guardrail.js';
