import { onTestFinished } from 'vitest';
import {
  type Organization,
  type OrganizationOptions,
  startOrganization,
} from '../sandbox/organization/organization.js';

export * from '../sandbox/organization/landscape.js';
export type { Organization } from '../sandbox/organization/organization.js';

/** An organization that is stopped when the current test ends. */
export async function freshOrganization(options?: OrganizationOptions): Promise<Organization> {
  const organization = await startOrganization(options);
  onTestFinished(() => organization.stop());
  return organization;
}
