import { INSTALL_NAME } from '../core/hub-names.js';

/** Lambda takes code only from a bucket of its own region. */
export function codeBucketName(account: string, region: string): string {
  return `sg-guardrail-code-${account}-${region}`;
}

export function codeStackName(region: string): string {
  return `${INSTALL_NAME}Code-${region}`;
}
