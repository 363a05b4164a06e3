export interface Document {
  value: unknown;
  /** For a template, the line on which each resource starts. */
  resourceLines(): Map<string, number>;
}

export const MAX_DEPTH = 200;
export const TOO_DEEP = `is nested deeper than the limit of ${MAX_DEPTH} levels.`;
export const KNOWN_FORMATS =
  'Give it a CloudFormation template or the output of `terraform show -json`, `pulumi preview --json`, ' +
  '`pulumi stack export` or `aws ec2 describe-security-groups --output json` (without --query).';
export const UNKNOWN_FORMAT = `is in no format that check knows. ${KNOWN_FORMATS}`;
