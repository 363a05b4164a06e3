import { BadInput } from '../../../files/bad-input.js';
import type { Allowance } from '../allowance.js';
import type { Input, Reading } from '../model.js';
import { readTemplate } from './cloudformation.js';
import { readListing } from './describe.js';
import type { Document } from './document.js';
import { CHANGE_SET, SERVERLESS, SHOW_PLAN, SOURCE_CODE, UNKNOWN_FORMAT } from './mistakes.js';
import type { ReadOptions } from './provider-resource.js';
import { readPulumi } from './pulumi.js';
import { parseExport, parsePreview } from './pulumi-steps.js';
import { readTerraform } from './terraform.js';
import { isRecord } from './values.js';

/** `jq` writes null for a field that it did not find, and that must not read as an empty list. */
function holds(value: unknown, keys: string[]): boolean {
  return isRecord(value) && keys.some((key) => (value[key] ?? null) !== null);
}

/** Tells the format from the content. Throws `BadInput`. */
export function readDocument(document: Document, file: string, allowance: Allowance, options: ReadOptions = {}): Input {
  const { value, resourceLines } = document;
  const has = (...keys: string[]): boolean => holds(value, keys);
  const input = (format: Input['format'], reading: Reading): Input => ({ ...reading, file, format });
  if (has('SecurityGroups', 'SecurityGroupRules', 'Vpcs', 'PrefixLists'))
    return input('listing', readListing(value, file, allowance));
  if (has('resource_changes', 'planned_values', 'deferred_changes'))
    return input('plan', readTerraform(value, file, allowance, options));
  // A state does not say what a deploy changes, so it has no before.
  if (has('format_version') && has('values'))
    return input('state', readTerraform(value, file, allowance, { source: options.source }));
  if (has('Resources', 'AWSTemplateFormatVersion'))
    return input('template', readTemplate(value, file, resourceLines, allowance));
  if (isRecord(value) && holds(value.deployment, ['manifest', 'resources']))
    return input('export', readPulumi(parseExport(value), file, allowance, {}));
  if (has('steps', 'changeSummary', 'diagnostics') && !has('format_version'))
    return input('preview', readPulumi(parsePreview(value), file, allowance, options));
  if (has('ChangeSetId', 'ChangeSetName')) throw new BadInput(CHANGE_SET);
  if (has('service') && has('provider')) throw new BadInput(SERVERLESS);
  if (has('lineage')) throw new BadInput('is a raw Terraform state. Run `terraform show -json` and check that.');
  if (has('format_version')) throw new BadInput(`is Terraform output with no plan and no state in it. ${SHOW_PLAN}`);
  if (has('resource', 'module')) throw new BadInput(SOURCE_CODE);
  throw new BadInput(UNKNOWN_FORMAT);
}
