import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Stage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { SETTINGS_FILE } from '../../functions/aws/deployment.js';
import { bundlePath, type FunctionName } from '../bundles.js';

/** The prebuilt bundle, with the settings beside it. */
export function functionCode(scope: Construct, name: FunctionName, settingsFile: string): Code {
  const path = bundlePath(name);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run npm run build.`);
  const bundle = readFileSync(path);
  // The CDK remembers an asset's hash by its path, so other contents need another folder.
  const hash = createHash('sha256').update(bundle).update(settingsFile).digest('hex');
  const folder = resolve(Stage.of(scope)?.assetOutdir ?? '.', 'sg-guardrail', `${name}-${hash.slice(0, 16)}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(resolve(folder, basename(path)), bundle);
  writeFileSync(resolve(folder, SETTINGS_FILE), settingsFile);
  return Code.fromAsset(folder);
}
