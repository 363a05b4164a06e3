import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import type { Severity } from '../../core/policy/severity.js';
import { BadInput } from '../../files/bad-input.js';
import { SettingsError } from '../../infra/settings-file.js';
import type { AccessOptions } from '../account-access.js';
import { EXIT, Failure } from '../failure.js';
import { settingsFrom } from '../policy-file.js';
import { type Streams, Terminal } from '../terminal.js';
import { readBaseline, writeBaseline } from './baseline.js';
import { excusedAsOld, excusedBelow, excusedByBaseline } from './excuses.js';
import { readInputs } from './inputs.js';
import type { Input } from './model.js';
import { withNestedStacks } from './nested-stacks.js';
import { located, requireOwnSource } from './places.js';
import { predict } from './predict/predict.js';
import type { Report } from './report.js';
import { withDeployedTemplate } from './template-before.js';
import { reportMarkdown } from './write/markdown.js';
import { reportSarif } from './write/sarif.js';
import { reportText } from './write/text.js';

interface CheckRequest extends AccessOptions {
  policy?: string;
  format: 'text' | 'json' | 'sarif' | 'markdown';
  strict?: boolean;
  live?: boolean;
  baseline?: string;
  writeBaseline?: string;
  newOnly?: boolean;
  failOn?: Severity;
  before?: string;
  source?: string;
}

/** Gives the exit code. */
export async function runCheck(files: string[], options: CheckRequest, streams: Streams): Promise<number> {
  const { format } = options;
  const terminal = new Terminal(streams, format === 'json' || format === 'sarif');
  try {
    const report = await reportOn(files, options, terminal);
    terminal.answer(format === 'sarif' ? reportSarif(report) : report, (colours) =>
      format === 'markdown' ? reportMarkdown(report) : reportText(report, colours),
    );
    if (options.strict && report.unresolved.length > 0) {
      throw new Failure(
        EXIT.badInput,
        `--strict allows nothing unresolved, and the count is ${report.unresolved.length}.`,
      );
    }
    return report.findings.some(({ excused }) => !excused) ? EXIT.attention : EXIT.ok;
  } catch (error) {
    if (!(error instanceof Failure || error instanceof SettingsError || error instanceof BadInput)) throw error;
    const message = error instanceof BadInput ? `The input ${error.message}` : error.message;
    terminal.note(() => `error: ${message}`.split('\n').map(plainText));
    return error instanceof Failure ? error.exitCode : EXIT.badInput;
  }
}

async function reportOn(files: string[], options: CheckRequest, terminal: Terminal): Promise<Report> {
  if (files.length === 0 && !options.live) {
    throw new Failure(EXIT.badInput, 'Name a file to check, or - for standard input, or pass --live.');
  }
  const { account, region } = options;
  const settings = { ...settingsFrom(options.policy).settings, home: { account, region } };
  let baseline = options.baseline === undefined ? [] : readBaseline(options.baseline);
  // Only --source pays for loading the parser, and only --live for the SDK.
  const source =
    options.source === undefined
      ? undefined
      : await (await import('./source/source-code.js')).SourceCode.open(options.source);
  let inputs = withNestedStacks(readInputs(files, { source, withBefore: options.newOnly }));
  if (source) requireOwnSource(inputs, source);
  if (options.before !== undefined) inputs = withDeployedTemplate(inputs, options.before);
  if (options.live) inputs.push(await (await import('./read/live.js')).readLive(options, inputs));

  const now = Date.now();
  const report = predict(inputs, settings, now);
  if (options.writeBaseline !== undefined) {
    baseline = writeBaseline(options.writeBaseline, report.findings);
    terminal.note(`Wrote ${counted(report.findings.length, 'finding')} to ${plainText(options.writeBaseline)}.`);
  }
  let findings = excusedByBaseline(report.findings, baseline);
  if (options.newOnly) findings = excusedAsOld(findings, predict(asDeployed(inputs, terminal), settings, now).findings);
  return located({ ...report, findings: excusedBelow(findings, options.failOn ?? 'info') }, inputs, source);
}

/** A listing shows what is deployed, but without a deploy beside it there is nothing for a finding to be older than. */
function asDeployed(inputs: Input[], terminal: Terminal): Input[] {
  const hasDeploy = inputs.some(({ before }) => before);
  return inputs.flatMap((input): Input[] => {
    const { before, file, format } = input;
    if (before) return [{ ...before, file, format }];
    if (hasDeploy && format === 'listing') return [input];
    const advice = format === 'template' ? ' Pass the deployed template with --before.' : '';
    terminal.note(
      `note: ${plainText(file)} does not say what the deploy changes, so all its findings count as new.${advice}`,
    );
    return [];
  });
}
