import { expect, it } from 'vitest';
import { isByCaller } from '../../core/ledger/filters.js';

const call = (caller, more = {}) => ({
  kind: 'revoke',
  caller: { arn: 'arn:aws:iam::111122223333:role/ops', ...caller },
  ...more,
});
const ENTRIES = {
  cli: call({ userAgent: 'aws-cli/2.15.0 Python/3.11 botocore/2.4', sourceIdentity: 'maria' }),
  script: call({ userAgent: 'Boto3/1.34 Python/3.12' }),
  console: call({ console: true, userAgent: 'Mozilla/5.0 (X11)' }),
  terraform: call({ tool: 'terraform', console: true, userAgent: 'APN/1.0 Terraform/1.9 aws-sdk-go-v2/1.30' }),
  namesake: call({ arn: 'arn:aws:iam::111122223333:role/not-the-guardrail' }),
  own: call({ userAgent: 'aws-sdk-js/3.600 lang/js' }, { byGuardrail: true }),
  operator: call({}, { kind: 'operator', action: 'pause' }),
  deploy: { kind: 'operator', action: 'deploy', caller: null },
  unexplained: { kind: 'unexplained', caller: null },
};

it.each([
  ['aws-cli', ['cli']],
  ['AWS-CLI/2.15.0', ['cli']],
  ['maria', ['cli']],
  ['boto', ['script']],
  ['console', ['console']],
  ['the console', ['console']],
  ['role/ops with Terraform', ['terraform']],
  ['guardrail', ['own', 'operator', 'deploy']],
  [' The Guardrail ', ['own', 'operator', 'deploy']],
  ['not-the-guardrail', ['namesake']],
  ['someone that no event names', ['unexplained']],
  ['whoever deployed the stack', ['deploy']],
  ['aws-sdk', []],
  ['python', []],
  ['mozilla', []],
  ['apn', []],
  ['ack', []],
  ['ted', []],
])('--caller %j finds %j', (typed, found) => {
  expect(Object.keys(ENTRIES).filter((name) => isByCaller(ENTRIES[name], typed))).toEqual(found);
});
