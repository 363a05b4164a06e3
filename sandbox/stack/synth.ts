import type { SettingsInput } from '../../core/policy/settings.js';
import type { Template } from './template.js';
import { temporaryFolder } from './temporary-folder.js';

export const STACK_NAME = 'SgGuardrail';

export interface Synthesized {
  template: Template;
  tags: Record<string, string>;
  /** Where the template's assets lie. */
  outdir: string;
}

const synthesized = new Map<string, Promise<Synthesized>>();

async function synthesizeAfresh(settings: SettingsInput): Promise<Synthesized> {
  const [{ App }, { GuardrailStack }] = await Promise.all([import('aws-cdk-lib'), import('../../infra/stack.js')]);
  const outdir = temporaryFolder();
  // With these, the template says where each function's code lies, and the CDK does not copy it again.
  const context = { 'aws:cdk:disable-asset-staging': true, 'aws:cdk:enable-asset-metadata': true };
  // The CDK's validation would take longer than all the rest, and `cdk synth` runs it anyway.
  const app = new App({
    outdir,
    context,
    builtinCloudFormationValidation: false,
    stackTraces: false,
    treeMetadata: false,
  });
  const { artifactId } = new GuardrailStack(app, STACK_NAME, settings);
  const { template, tags } = app.synth().getStackArtifact(artifactId);
  return { template, tags, outdir };
}

/** The real stack's template. Each set of settings is synthesized once in a process. */
export function synthesize(settings: SettingsInput): Promise<Synthesized> {
  const key = JSON.stringify(settings);
  const stack = synthesized.get(key) ?? synthesizeAfresh(settings);
  synthesized.set(key, stack);
  return stack;
}
