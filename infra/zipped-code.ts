import { Stack } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { zipSync } from 'fflate';
import { codeBucketName } from './code-names.js';
import type { CodeSource } from './resources/function-code.js';

/** By their key in the code bucket. */
export type Zips = Record<string, Uint8Array>;

const UNIX = 3;
/** Lambda reads the files as another user. */
const READABLE_FILE = 0o100644;

/** Takes each function's code from the code bucket of `account`, and adds to `zips` what must be there. */
export function zippedCode(zips: Zips, account: string): CodeSource {
  return (scope, { id, files }) => {
    const key = `${id}.zip`;
    // A zip holds local time, so this date gives the same bytes in every time zone.
    zips[key] ??= zipSync(files, { mtime: new Date(2000, 0, 1, 12), os: UNIX, attrs: READABLE_FILE * 2 ** 16 });
    const bucket = Bucket.fromBucketName(scope, key, codeBucketName(account, Stack.of(scope).region));
    return Code.fromBucket(bucket, key);
  };
}
