import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, BootstraplessSynthesizer, Stack } from 'aws-cdk-lib';

export type Template = Record<string, unknown>;

/** How the CDK's command line hands its context to every App in the process. */
const CONTEXT_VARIABLES = ['CDK_CONTEXT_JSON', 'CONTEXT_OVERFLOW_LOCATION_ENV'];

/** The template of a stack for any account and region, which needs no bootstrap. An asset in it is an error. */
export function plainTemplate(stackName: string, fill: (stack: Stack) => unknown): Template {
  const outdir = mkdtempSync(join(tmpdir(), 'sg-guardrail-render-'));
  try {
    const app = isolatedApp(outdir);
    const stack = new Stack(app, stackName, { synthesizer: new BootstraplessSynthesizer() });
    fill(stack);
    return app.synth().getStackArtifact(stack.artifactId).template;
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}

/** The surrounding app's feature flags and permissions boundary are not meant for other accounts. */
function isolatedApp(outdir: string): App {
  const hidden = Object.entries(process.env).filter(([name]) => CONTEXT_VARIABLES.includes(name));
  for (const [name] of hidden) delete process.env[name];
  try {
    return new App({
      outdir,
      autoSynth: false,
      analyticsReporting: false,
      // It takes longer than all the rest, and the tests run cfn-lint on these templates.
      builtinCloudFormationValidation: false,
      stackTraces: false,
      treeMetadata: false,
    });
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}
