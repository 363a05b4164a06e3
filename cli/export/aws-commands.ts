import { codeBucketName, codeStackName } from '../../infra/code-names.js';
import { flagsText, shellWord } from '../text/commands.js';
import { CODE_BUCKET_TEMPLATE, CODE_FOLDER, type Layout } from './layout.js';

/** Lines for a POSIX shell. The same ones install and upgrade, and none deletes code that a rollback may need. */
export function awsCommands(folder: string, layout: Layout, given: { profile?: string; region?: string }): string[] {
  const profile = flagsText({ profile: given.profile });
  const named = given.region === undefined ? layout.regions : [given.region];
  const [home = '$region', ...others] = named;
  const path = (file: string): string => shellWord(`${folder.replace(/\/$/, '')}/${file}`);
  const bucket = (region: string): string => codeBucketName('$account', region);
  const deploy = (region: string, stack: string, template: string): string =>
    `aws cloudformation deploy --region ${region}${profile} --stack-name ${stack} --template-file ${path(template)} --no-fail-on-empty-changeset`;

  return [
    // `aws configure get` does not look at the environment.
    ...(named.length > 0
      ? []
      : [`region=\${AWS_REGION:-\${AWS_DEFAULT_REGION:-$(aws configure get region${profile})}}`]),
    `account=$(aws sts get-caller-identity --region ${home}${profile} --query Account --output text)`,
    ...[home, ...others].flatMap((region) => [
      deploy(region, codeStackName(region), CODE_BUCKET_TEMPLATE),
      `aws s3 cp --region ${region}${profile} --no-progress --recursive ${path(CODE_FOLDER)} s3://${bucket(region)}/`,
    ]),
    ...layout.stacks.map(
      ({ name, template }) =>
        `${deploy(home, name, template)} --s3-bucket ${bucket(home)} --capabilities CAPABILITY_IAM`,
    ),
  ];
}
