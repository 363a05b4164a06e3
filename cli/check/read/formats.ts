import { BadInput } from '../bad-input.js';
import type { Reading } from '../model.js';
import { readTemplate } from './cloudformation.js';
import { readListing } from './describe.js';
import { type Document, UNKNOWN_FORMAT } from './document.js';
import { parseJson } from './json.js';
import { readPulumi } from './pulumi.js';
import { parseExport, parsePreview } from './pulumi-steps.js';
import { readTerraform } from './terraform.js';
import { isRecord } from './values.js';
import { parseYaml } from './yaml.js';

const SHOW_PLAN =
  'Run `terraform plan -out tfplan && terraform show -json tfplan > plan.json` (or tofu) and check that.';
const SOURCE_CODE = `is Terraform source code, whose values only a plan can tell. ${SHOW_PLAN}`;

/** What people pass by mistake, told by how the text starts. */
const MISTAKES: [RegExp, string][] = [
  [/^\s*\{\s*"@level"/, `is the log that \`plan -json\` streams, which has no rules in it. ${SHOW_PLAN}`],
  [/^\s*\{\s*"sequence"/, "is Pulumi's event log. Run `pulumi preview --json --show-sames` and check that."],
  [/^\s*\[command\]/, "starts with the output of setup-terraform's wrapper. Set `terraform_wrapper: false`."],
  [/^(?:(?:resource|data|module|provider|variable|output) +"[\w-]+"[^\n{]*|terraform *|locals *)\{/m, SOURCE_CODE],
  [/^\S*(?:Terraform|OpenTofu) (?:will perform|used the selected)/m, `is a plan as text for people. ${SHOW_PLAN}`],
];

/** Tells the format from the content. Throws `BadInput`. */
export function readInput(text: string, file: string): Reading {
  if (!/\S/.test(text)) throw new BadInput('is empty. See whether the command that should have written it failed.');
  const start = text.slice(0, 20_000);
  const mistake = MISTAKES.find(([pattern]) => pattern.test(start));
  if (mistake) throw new BadInput(mistake[1]);
  if (file.endsWith('.tf')) throw new BadInput(SOURCE_CODE);
  return readDocument(/^\s*[{[]/.test(text) ? parseJson(text) : parseYaml(text), file);
}

/** `jq` writes null for a field that it did not find, and that must not read as an empty list. */
function holds(value: unknown, keys: string[]): boolean {
  return isRecord(value) && keys.some((key) => (value[key] ?? null) !== null);
}

function readDocument({ value, resourceLines }: Document, file: string): Reading {
  const has = (...keys: string[]): boolean => holds(value, keys);
  if (has('SecurityGroups', 'SecurityGroupRules', 'Vpcs')) return readListing(value, file);
  if (has('resource_changes', 'planned_values')) return readTerraform(value, file);
  if (has('format_version') && has('values')) return readTerraform(value, file);
  if (has('Resources', 'AWSTemplateFormatVersion')) return readTemplate(value, file, resourceLines());
  if (isRecord(value) && holds(value.deployment, ['manifest', 'resources']))
    return readPulumi(parseExport(value), file);
  if (has('steps', 'changeSummary', 'diagnostics') && !has('format_version'))
    return readPulumi(parsePreview(value), file);
  if (has('lineage')) throw new BadInput('is a raw Terraform state. Run `terraform show -json` and check that.');
  if (has('format_version')) throw new BadInput(`is Terraform output with no plan and no state in it. ${SHOW_PLAN}`);
  if (has('resource', 'module')) throw new BadInput(SOURCE_CODE);
  throw new BadInput(UNKNOWN_FORMAT);
}
