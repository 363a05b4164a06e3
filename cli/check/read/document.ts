import { BadInput } from '../../../files/bad-input.js';
import { jsonKeyLines, parseJson } from '../../../files/json.js';
import { JSON_INPUT } from '../../../files/limits.js';
import { decodeText, readBytes, STANDARD_INPUT } from '../../../files/text.js';
import { parseYaml, yamlKeyLines } from '../../../files/yaml.js';
import { SOURCE_CODE, TEXT_MISTAKES } from './mistakes.js';
import { TEMPLATE_YAML } from './template-yaml.js';
import { isRecord } from './values.js';

/** A parsed input. It does not hold the text, whose memory is needed for the rules. */
export interface Document {
  value: unknown;
  /** For a template, the line on which each resource starts. */
  resourceLines: Map<string, number>;
  /** In a file with one document on each line. */
  line?: number;
}

const ZIP = Buffer.from('PK\x03\x04');

/** Reads a file, or standard input for `-`. Throws `BadInput`. */
export function documentsAt(path: string): Iterable<Document> {
  const bytes = readBytes(path === '-' ? STANDARD_INPUT : path, JSON_INPUT);
  if (ZIP.equals(bytes.subarray(0, ZIP.length))) {
    throw new BadInput(
      'is a binary plan, or another archive. Run `terraform show -json PLAN > plan.json` (or `tofu show`) and check that.',
    );
  }
  if (path.endsWith('.tf')) throw new BadInput(SOURCE_CODE);
  return documentsIn(decodeText(bytes));
}

export function documentsIn(text: string): Iterable<Document> {
  if (!/\S/.test(text)) throw new BadInput('is empty. See whether the command that should have written it failed.');
  const start = text.slice(0, 20_000);
  const mistake = TEXT_MISTAKES.find(([pattern]) => pattern.test(start));
  if (mistake) throw new BadInput(mistake[1]);
  // Terragrunt writes the plans of several units, one on each line. Within one JSON value, no line that
  // ends in `}` is followed by one that starts with `{`.
  return start.trimStart().startsWith('{') && /\}[ \t\r]*\n\s*\{/.test(text)
    ? oneOnEachLine(text)
    : [parseDocument(text)];
}

function* oneOnEachLine(text: string): Iterable<Document> {
  let line = 0;
  for (const [content] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    line++;
    if (!/\S/.test(content)) continue;
    try {
      yield { value: parseJson(content, JSON_INPUT), resourceLines: new Map(), line };
    } catch (cause) {
      if (!(cause instanceof BadInput)) throw cause;
      throw new BadInput(
        `holds several JSON values, so each must have a line to itself. Line ${line} ${cause.message.replace(' at line 1', '')}`,
        { cause },
      );
    }
  }
}

function parseDocument(text: string): Document {
  // JSON that starts with a comment is still told as JSON, so that the error names the comment.
  const isJson = /^\s*([{[]|\/[/*])/.test(text);
  const value = isJson ? parseJson(text, JSON_INPUT) : parseYaml(text, TEMPLATE_YAML);
  // `aws cloudformation get-template` gives a YAML template as one text, whose lines are not those of the file.
  const body = isRecord(value) ? value.TemplateBody : undefined;
  if (body) return { value: typeof body === 'string' ? parseDocument(body).value : body, resourceLines: new Map() };
  if (!isRecord(value) || !value.Resources) return { value, resourceLines: new Map() };
  const resourceLines = isJson ? jsonKeyLines(text, 'Resources') : yamlKeyLines(text, 'Resources', TEMPLATE_YAML);
  return { value, resourceLines };
}
