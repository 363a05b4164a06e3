import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Stage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { SETTINGS_FILE } from '../../functions/aws/deployment.js';
import { bundlePath, type FunctionName } from '../bundles.js';

interface FunctionFiles {
  /** `NAME-HASH`: other contents have another id. */
  id: string;
  hash: string;
  files: Record<string, Uint8Array>;
}

/** Puts a function's files where CloudFormation finds them. */
export type CodeSource = (scope: Construct, contents: FunctionFiles) => Code;

/** The prebuilt bundle, with the settings beside it. */
export function functionFiles(name: FunctionName, settingsFile: string): FunctionFiles {
  const path = bundlePath(name);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run npm run build.`);
  const bundle = readFileSync(path);
  const hash = createHash('sha256').update(bundle).update(settingsFile).digest('hex');
  const files = { [basename(path)]: bundle, [SETTINGS_FILE]: Buffer.from(settingsFile) };
  return { id: `${name}-${hash.slice(0, 16)}`, hash, files };
}

export const assetCode: CodeSource = (scope, { id, hash, files }) => {
  const { folder, modes } = stageFiles(scope, id, files);
  // The CDK's own hash ignores modes, so it would reuse an earlier copy or upload that Lambda cannot read.
  return Code.fromAsset(folder, { assetHash: [hash, ...modes].join(' ') });
};

/** The CDK remembers an asset's hash by its path, so other contents need another `id`. */
export function stageFiles(
  scope: Construct,
  id: string,
  files: Record<string, Uint8Array>,
): { folder: string; modes: number[] } {
  const folder = resolve(Stage.of(scope)?.assetOutdir ?? '.', 'sg-guardrail', id);
  mkdirSync(folder, { recursive: true });
  const modes = Object.entries(files).map(([name, contents]) => writeReadable(resolve(folder, name), contents));
  return { folder, modes };
}

/** The CDK zips a file with its mode, and Lambda reads it as another user. Gives the mode that the file ends up with. */
function writeReadable(path: string, contents: Uint8Array): number {
  writeFileSync(path, contents);
  // The umask would cut a mode given to writeFileSync.
  chmodSync(path, 0o644);
  return statSync(path).mode;
}
