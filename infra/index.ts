export { SecurityGroupGuardrail, type SecurityGroupGuardrailProps } from './guardrail.js';
export { OrganizationGuardrail, type OrganizationGuardrailProps } from './organization-guardrail.js';
