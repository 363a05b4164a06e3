import {
  type AwsSecurityFinding,
  BatchImportFindingsCommand,
  type ImportFindingsError,
  SecurityHubClient,
} from '@aws-sdk/client-securityhub';
import { failingFast } from './client-options.js';
import type { Deployment } from './deployment.js';

/** Gives the findings that Security Hub did not take. */
export type ImportFindings = (findings: AwsSecurityFinding[]) => Promise<ImportFindingsError[]>;

export function awsFindings({ region }: Pick<Deployment, 'region'>): ImportFindings {
  const client = new SecurityHubClient({ ...failingFast(region), maxAttempts: 1 });
  return async (Findings) => (await client.send(new BatchImportFindingsCommand({ Findings }))).FailedFindings ?? [];
}
