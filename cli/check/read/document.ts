import { isMap, isScalar, LineCounter, type Node, Pair, parseDocument, Scalar, visit, YAMLMap } from 'yaml';
import { BadInput } from '../bad-input.js';

export interface Document {
  value: unknown;
  /** For a template, the line on which each resource starts. */
  resourceLines(): Map<string, number>;
}

const MAX_DEPTH = 200;
const MAX_YAML_MEGABYTES = 4;
const MAX_ALIASES = 1000;
const TOO_DEEP = `is nested deeper than the limit of ${MAX_DEPTH} levels.`;
const TOO_MANY_ALIASES = `has YAML aliases that expand more than the limit of ${MAX_ALIASES} times.`;

export function parseJson(text: string): Document {
  const whole = isBalanced(text);
  try {
    return { value: JSON.parse(text), resourceLines: () => jsonResourceLines(text) };
  } catch (error) {
    if (!whole) throw new BadInput('is JSON that is cut short. Run the command that wrote it again, to its end.');
    // The parser's own message quotes the text around the fault, which may be a secret.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const where = position ? ` at line ${newlines(text, 0, Number(position)) + 1}` : '';
    throw new BadInput(`is not valid JSON${where}. Save one command's standard output, with nothing around it.`);
  }
}

/** Also refuses deep nesting, before the parser spends memory on it. */
function isBalanced(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > MAX_DEPTH) throw new BadInput(TOO_DEEP);
  }
  return depth <= 0;
}

function jsonResourceLines(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  let [line, counted] = [1, 0];
  for (const { 1: key = '', index } of text.matchAll(/"(\w{1,255})"\s*:\s*\{/g)) {
    line += newlines(text, counted, index);
    counted = index;
    if ((lines.size > 0 || key === 'Resources') && !lines.has(key)) lines.set(key, line);
  }
  return lines;
}

function newlines(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = from; at < to; at++) if (text[at] === '\n') count++;
  return count;
}

export function parseYaml(text: string): Document {
  if (text.length > MAX_YAML_MEGABYTES * 1024 * 1024) {
    throw new BadInput(`is not JSON, and is larger than the limit of ${MAX_YAML_MEGABYTES} MB for YAML. Use JSON.`);
  }
  const lineCounter = new LineCounter();
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;
  const document = parseDocument(text, options);
  const [fault] = document.errors;
  if (fault?.code === 'RESOURCE_EXHAUSTION') throw new BadInput(TOO_DEEP);
  if (fault) {
    const { line } = lineCounter.linePos(fault.pos[0]);
    throw new BadInput(`is neither JSON nor valid YAML (line ${line}: ${fault.message}).`);
  }
  let aliases = 0;
  visit(document, {
    Alias: (_key, { source }, path) => {
      const endless = path.some((node) => 'anchor' in node && node.anchor === source);
      if (endless || ++aliases > MAX_ALIASES) throw new BadInput(TOO_MANY_ALIASES);
    },
    Value: (_key, node, path) => {
      if (path.filter((ancestor) => 'items' in ancestor).length > MAX_DEPTH) throw new BadInput(TOO_DEEP);
      return longForm(node);
    },
  });
  const resources = document.get('Resources');
  const keys = isMap(resources) ? resources.items.map(({ key }) => key).filter(isScalar) : [];
  const lines = new Map(keys.map((key) => [String(key.value), lineCounter.linePos(key.range?.[0] ?? 0).line]));
  try {
    return { value: document.toJS({ maxAliasCount: MAX_ALIASES + 1 }), resourceLines: () => lines };
  } catch (error) {
    const { message } = error as Error;
    throw new BadInput(/alias count/.test(message) ? TOO_MANY_ALIASES : `is not valid YAML (${message}).`);
  }
}

/** CloudFormation's `!Sub x` as `{ "Fn::Sub": x }`. */
function longForm(node: Node): YAMLMap | undefined {
  const name = /^!(\w[\w:]*)$/.exec(node.tag ?? '')?.[1];
  if (!name) return undefined;
  const call = new YAMLMap();
  call.items.push(new Pair(new Scalar(name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`), node));
  call.anchor = node.anchor;
  node.tag = undefined;
  node.anchor = undefined;
  return call;
}
