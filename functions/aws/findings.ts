import {
  type AwsSecurityFinding,
  BatchImportFindingsCommand,
  type ImportFindingsError,
  SecurityHubClient,
} from '@aws-sdk/client-securityhub';
import { patient } from './client-options.js';
import type { Deployment } from './deployment.js';

/** Gives the findings that Security Hub did not take. */
export type ImportFindings = (findings: AwsSecurityFinding[], timeout: number) => Promise<ImportFindingsError[]>;

export function awsFindings({ region }: Pick<Deployment, 'region'>): ImportFindings {
  const client = new SecurityHubClient({ ...patient(region), maxAttempts: 1 });
  return async (Findings, timeout) => {
    const reply = await client.send(new BatchImportFindingsCommand({ Findings }), {
      abortSignal: AbortSignal.timeout(timeout),
    });
    return reply.FailedFindings ?? [];
  };
}
