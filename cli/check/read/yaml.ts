import {
  Composer,
  type CST,
  isMap,
  isScalar,
  Lexer,
  LineCounter,
  type Node,
  Pair,
  Parser,
  Scalar,
  visit,
  YAMLMap,
} from 'yaml';
import { BadInput } from '../bad-input.js';
import { type Document, KNOWN_FORMATS, MAX_DEPTH, TOO_DEEP } from './document.js';

const MAX_YAML_MEGABYTES = 4;
const MAX_ALIASES = 1000;
const TOO_MANY_ALIASES = `has YAML aliases that expand more than the limit of ${MAX_ALIASES} times.`;

export function parseYaml(text: string): Document {
  if (text.length > MAX_YAML_MEGABYTES * 1024 * 1024) {
    throw new BadInput(`is not JSON, and is larger than the limit of ${MAX_YAML_MEGABYTES} MB for YAML. Use JSON.`);
  }
  const lineCounter = new LineCounter();
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: 'error' });
  const [document, another] = composer.compose(tokens(text, lineCounter), true, text.length);
  if (!document || another) throw new BadInput('holds several YAML documents. Save each in a file of its own.');
  const [fault] = document.errors;
  if (fault) {
    const { line } = lineCounter.linePos(fault.pos[0]);
    throw new BadInput(`is neither JSON nor valid YAML (line ${line}: ${fault.message}). ${KNOWN_FORMATS}`);
  }
  let aliases = 0;
  visit(document, {
    Alias: (_key, { source }, path) => {
      const endless = path.some((node) => 'anchor' in node && node.anchor === source);
      if (endless || ++aliases > MAX_ALIASES) throw new BadInput(TOO_MANY_ALIASES);
    },
    Value: (_key, node) => longForm(node),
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

/** Parsing step by step lets deep nesting be refused where it starts. */
function* tokens(text: string, lineCounter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) throw new BadInput(TOO_DEEP);
  }
  yield* parser.end();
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
