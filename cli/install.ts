import {
  CloudFormationClient,
  DescribeStacksCommand,
  paginateDescribeStacks,
  type Stack,
} from '@aws-sdk/client-cloudformation';
import { plainText } from '../core/alerts/plain-text.js';
import { INSTALL_NAME, MEMBER_CONTROL_FUNCTION } from '../core/hub-names.js';
import { type AwsAccess, awsErrorName, needing } from './aws-access.js';
import { EXIT, Failure } from './failure.js';

const OUTPUTS = ['ControlFunctionName', 'AlertTopicArn', 'SnapshotBucketName'];
const PERMISSION = 'cloudformation:DescribeStacks';

export interface Install {
  stackName: string;
  account: string;
  controlFunctionName: string;
  readerFunctionName?: string;
}

/** The stack called `name`. Without a name: the stack of the usual name, or else the only one with our outputs. */
export async function findInstall(access: AwsAccess, name: string | undefined): Promise<Install> {
  // The operator role may not read stacks, and every member's function has the same name.
  if (access.member) {
    if (name !== undefined)
      throw new Failure(EXIT.badInput, 'A member of an organization has one install. Leave --stack out.');
    return { stackName: INSTALL_NAME, account: access.member.account, controlFunctionName: MEMBER_CONTROL_FUNCTION };
  }
  const client = new CloudFormationClient(access);
  const named = await stackCalled(client, name ?? INSTALL_NAME);
  const [found] = named.flatMap(asInstall);
  if (found) return found;

  const installs = (await needing(PERMISSION, everyStack(client))).flatMap(asInstall);
  const [first, second] = installs;
  const names = installs.map((install) => install.stackName).join(', ');
  if (!first) {
    const advice =
      "Check --region and --profile, or deploy it with `cdk deploy`. From an organization's hub, pass --account.";
    throw new Failure(EXIT.noAccess, `No sg-guardrail stack was found in ${access.region}. ${advice}`);
  }
  if (name !== undefined) {
    const problem = `"${plainText(name)}" is not an sg-guardrail stack in ${access.region}.`;
    throw new Failure(EXIT.noAccess, `${problem} Give --stack one of: ${names}.`);
  }
  if (second) throw new Failure(EXIT.badInput, `${access.region} has several installs. Give --stack one of: ${names}.`);
  return first;
}

async function stackCalled(client: CloudFormationClient, name: string): Promise<Stack[]> {
  try {
    return (await needing(PERMISSION, client.send(new DescribeStacksCommand({ StackName: name })))).Stacks ?? [];
  } catch (error) {
    // CloudFormation has no error of its own for a stack that does not exist.
    if (awsErrorName(error) === 'ValidationError') return [];
    throw error;
  }
}

async function everyStack(client: CloudFormationClient): Promise<Stack[]> {
  const stacks: Stack[] = [];
  for await (const page of paginateDescribeStacks({ client }, {})) stacks.push(...(page.Stacks ?? []));
  return stacks;
}

function asInstall({ StackName = '', StackId = '', Outputs = [] }: Stack): Install[] {
  const output = (key: string): string | undefined => Outputs.find((o) => o.OutputKey === key)?.OutputValue;
  const [controlFunctionName, ...others] = OUTPUTS.map(output);
  if (!controlFunctionName || !others.every(Boolean)) return [];
  return [
    {
      stackName: StackName,
      account: StackId.split(':')[4] ?? '',
      controlFunctionName,
      readerFunctionName: output('ReaderFunctionName'),
    },
  ];
}
