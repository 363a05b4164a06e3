import { readFileSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { plainText } from '../../core/alerts/plain-text.js';
import { regionName } from '../../core/policy/organization.js';
import type { Settings } from '../../core/policy/settings.js';
import { PACKAGE_ROOT } from '../../infra/bundles.js';
import { modesText } from '../../infra/settings-modes.js';
import { settingsWarnings } from '../../infra/settings-warnings.js';
import { badInput, EXIT } from '../failure.js';
import { refusingBadSettings, settingsFrom } from '../policy-file.js';
import type { Terminal } from '../terminal.js';
import { awsCommands } from './aws-commands.js';
import { exportOf } from './contents.js';
import { writeFolder } from './folder.js';

const MODULE = 'sg-guardrail.tf';

interface ExportRequest {
  format: 'cloudformation' | 'terraform';
  out: string;
  policy?: string;
  profile?: string;
  region?: string;
}

export async function runExport(request: ExportRequest, terminal: Terminal): Promise<number> {
  const { format, out } = request;
  const { settings, file } = refusingBadSettings(() => settingsFrom(request.policy));
  checkOptions(request, settings);
  const { layout, files } = refusingBadSettings(() => exportOf(settings, file));
  if (format === 'terraform') files[MODULE] = readFileSync(join(PACKAGE_ROOT, 'infra/terraform', MODULE));
  writeFolder(out, layout, files);

  for (const warning of settingsWarnings(settings, false, Date.now()).values()) terminal.note(`warning: ${warning}`);
  const source = file === undefined ? 'the default settings' : `the settings in ${file}`;
  terminal.note(plainText(`Wrote ${out} from ${source}, with ${modesText(settings)}.`));
  // Terraform takes any other source for a registry's, and the AWS CLI takes a leading dash for an option.
  const folder = isAbsolute(out) || normalize(out).startsWith('../') ? normalize(out) : `./${normalize(out)}`;
  if (format === 'terraform') {
    terminal.note('Add this to your configuration, with the source relative to it. Then run init and apply.');
    await terminal.document([`module "sg_guardrail" {\n  source = ${JSON.stringify(folder)}\n}\n`]);
  } else {
    terminal.note('To install or upgrade, run these in order, and stop at one that fails.');
    await terminal.document(awsCommands(folder, layout, request).map((line) => `${line}\n`));
  }
  return EXIT.ok;
}

function checkOptions({ format, out, profile, region }: ExportRequest, { organization }: Settings): void {
  if (out === '') throw badInput('--out must name a folder.');
  if (format === 'terraform' && (profile ?? region) !== undefined)
    throw badInput("--profile and --region do not apply to a module. Set them in Terraform's provider.");
  if (region === undefined) return;
  if (organization) throw badInput('--region does not apply to an organization, which has organization.regions.');
  if (!regionName.safeParse(region).success) throw badInput(`--region ${region} is not a region such as eu-west-1.`);
}
