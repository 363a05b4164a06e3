// What to say about a file that is none of check's inputs.

export const SHOW_PLAN =
  'Run `terraform plan -out tfplan && terraform show -json tfplan > plan.json` (or tofu) and check that.';
export const SOURCE_CODE = `is Terraform source code, whose values only a plan can tell. ${SHOW_PLAN}`;

/** What people pass by mistake, told by how the text starts. */
export const TEXT_MISTAKES: [RegExp, string][] = [
  [/^\s*\{\s*"@level"/, `is the log that \`plan -json\` streams, which has no rules in it. ${SHOW_PLAN}`],
  [/^\s*\{\s*"sequence"/, "is Pulumi's event log. Run `pulumi preview --json --show-sames` and check that."],
  [/^\s*\[command\]/, "starts with the output of setup-terraform's wrapper. Set `terraform_wrapper: false`."],
  [/^(?:(?:resource|data|module|provider|variable|output) +"[\w-]+"[^\n{]*|terraform *|locals *)\{/m, SOURCE_CODE],
  [/^\S*(?:Terraform|OpenTofu) (?:will perform|used the selected)/m, `is a plan as text for people. ${SHOW_PLAN}`],
];

export const UNKNOWN_FORMAT =
  'is in no format that check knows. Give it a CloudFormation template or the output of `terraform show -json`, ' +
  '`pulumi preview --json`, `pulumi stack export` or `aws ec2 describe-security-groups --output json` (without --query).';

export const CHANGE_SET =
  'is a change set, which does not hold the rules. Run `aws cloudformation get-template --stack-name STACK ' +
  '--change-set-name NAME --output json` and check that. Without --change-set-name it writes the file for --before.';

export const SERVERLESS =
  "is the Serverless Framework's own file. Run `serverless package` and check " +
  '.serverless/cloudformation-template-update-stack.json.';
