import { existsSync, statSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { BadInput } from '../../files/bad-input.js';
import { parseJson } from '../../files/json.js';
import { JSON_INPUT } from '../../files/limits.js';
import { readText } from '../../files/text.js';
import { naming } from '../failure.js';
import { type Known, ruleTexts } from './excuses.js';
import { FIRST_FAULT } from './read/shaped.js';
import { type Attributes, isRecord } from './read/values.js';
import type { PlacedFinding } from './report.js';

const VERSION = 1;
const WRITE_AGAIN = 'Write it with --write-baseline.';

const entriesSchema = z.array(z.strictObject({ check: z.string(), address: z.string(), rule: z.string() }));

/** Throws `Failure`. */
export function readBaseline(path: string): Known[] {
  return naming(`The baseline ${path}`, () => {
    const file = baselineAt(path);
    if (!file) throw new BadInput(`is some other file: it has no "baseline". ${WRITE_AGAIN}`);
    if (file.version !== VERSION) {
      const found = typeof file.version === 'number' ? `version ${file.version}` : 'no version number';
      throw new BadInput(
        `has ${found}, and this sg-guardrail reads version ${VERSION}. Use the release that wrote it, or write it again with --write-baseline.`,
      );
    }
    const entries = entriesSchema.safeParse(file.baseline, FIRST_FAULT);
    if (entries.success) return entries.data;
    const { path: field = [], message } = entries.error.issues[0] ?? {};
    throw new BadInput(`is malformed (${['baseline', ...field].join('.')}: ${message}). ${WRITE_AGAIN}`);
  });
}

/** One entry to a line and in order, so that a review shows what joins it. Throws `Failure`. */
export function writeBaseline(path: string, findings: PlacedFinding[]): Known[] {
  const entries = findings.flatMap((finding) =>
    ruleTexts(finding).map((rule) => ({ check: finding.check, address: finding.address, rule })),
  );
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).sort();
  naming(`--write-baseline ${path}`, () => {
    if (!mayReplace(path))
      throw new BadInput('would replace a file that is no baseline. Name another, or delete it first.');
    try {
      writeFileSync(path, `{\n  "version": ${VERSION},\n  "baseline": [${lines.join(',')}\n  ]\n}\n`);
    } catch (cause) {
      throw new BadInput(`cannot be written (${(cause as NodeJS.ErrnoException).code}).`, { cause });
    }
  });
  return entries;
}

function baselineAt(path: string): Attributes | undefined {
  const value = parseJson(readText(path, JSON_INPUT), JSON_INPUT);
  return isRecord(value) && 'baseline' in value ? value : undefined;
}

/** `check --write-baseline plan.json other.json` is an easy slip. */
function mayReplace(path: string): boolean {
  if (!existsSync(path) || statSync(path).size === 0) return true;
  try {
    return baselineAt(path) !== undefined;
  } catch (error) {
    if (error instanceof BadInput) return false;
    throw error;
  }
}
