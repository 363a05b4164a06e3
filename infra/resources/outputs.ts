import { CfnOutput } from 'aws-cdk-lib';
import type { Construct } from 'constructs';

/** The command line finds a stack by these keys, so they do not depend on the construct's path. */
export function addOutputs(scope: Construct, outputs: Record<string, string>): void {
  for (const [name, value] of Object.entries(outputs)) new CfnOutput(scope, name, { value }).overrideLogicalId(name);
}
