import { type BuildOptions, build } from 'esbuild';
import { ESM } from '../infra/bundler/outputs.js';
import { lambdaCredentials, pureSchemas } from '../infra/bundler/sdk-trimming.js';
import { PACKAGE_ROOT } from '../infra/bundles.js';
import { scratchFile } from './scratch-file.js';

const FOUR_CLIENTS = `
export { EC2Client } from '@aws-sdk/client-ec2';
export { S3Client } from '@aws-sdk/client-s3';
export { SNSClient } from '@aws-sdk/client-sns';
export { SQSClient } from '@aws-sdk/client-sqs';`;

const BARE_DESCRIBE = `
import { EC2Client, paginateDescribeSecurityGroups } from '@aws-sdk/client-ec2';
const client = new EC2Client();
export async function handler({ pageSize }) {
  let groups = 0;
  for await (const page of paginateDescribeSecurityGroups({ client, pageSize }, {})) groups += page.SecurityGroups.length;
  return groups;
}`;

async function bundle(contents: string, name: string, options: BuildOptions = {}): Promise<string> {
  const outfile = scratchFile(name);
  await build({ stdin: { contents, resolveDir: PACKAGE_ROOT }, bundle: true, platform: 'node', outfile, ...options });
  return outfile;
}

/** The guard's four SDK clients and nothing else, with esbuild's defaults. */
export function fourClients(): Promise<string> {
  return bundle(FOUR_CLIENTS, 'four-clients.cjs');
}

/** Bundled as the functions are, so that only the sweep's own work makes the difference. */
export function bareDescribe(): Promise<string> {
  return bundle(BARE_DESCRIBE, 'bare-describe.mjs', {
    ...ESM,
    minify: true,
    plugins: [pureSchemas, lambdaCredentials],
  });
}
