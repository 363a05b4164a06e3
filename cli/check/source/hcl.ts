import { join } from 'node:path';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { PACKAGE_ROOT } from '../../../infra/bundles.js';

/** What an expression refers to, spelled as a plan spells it. */
export interface Expression {
  references: string[];
  /** For a literal list or object, the same for each of its members. */
  members?: Map<string, string[]>;
}

/** The parts of one file that a plan leaves out. */
export interface HclFile {
  /** By their addresses within the module: `aws_security_group.db`, `data.aws_vpc.main` or `module.db`. */
  blocks: { address: string; line: number; source?: string }[];
  locals: [name: string, expression: Expression][];
}

/** The build copies both files there. */
const wasm = (name: string): string => join(PACKAGE_ROOT, 'dist', 'cli', `${name}.wasm`);

/** The parser goes on after a syntax error, so a file with syntax that it does not know loses only that part. */
export async function hclParser(): Promise<(text: string) => HclFile> {
  await Parser.init({ locateFile: () => wasm('web-tree-sitter') });
  const parser = new Parser().setLanguage(await Language.load(wasm('tree-sitter-hcl')));
  return (text) => {
    const tree = parser.parse(text);
    const blocks = tree ? inBody(tree.rootNode, 'block') : [];
    const file = { blocks: blocks.flatMap(addressed), locals: blocks.flatMap(localsIn) };
    tree?.delete();
    return file;
  };
}

function inBody(node: Node, type: 'block' | 'attribute'): Node[] {
  return childrenOf(node, 'body').flatMap((body) => childrenOf(body, type));
}

function childrenOf(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];
}

function unquoted(node: Node | null | undefined): string {
  return node?.text.replace(/^"(.*)"$/s, '$1') ?? '';
}

function addressed(block: Node): HclFile['blocks'] {
  const [kind = '', ...labels] = childrenOf(block, 'identifier', 'string_lit').map(unquoted);
  if (!['resource', 'data', 'module'].includes(kind)) return [];
  const source = kind === 'module' ? attributesOf(block).find(([name]) => name === 'source')?.[1] : undefined;
  const address = (kind === 'resource' ? labels : [kind, ...labels]).join('.');
  return [{ address, line: block.startPosition.row + 1, source: source && unquoted(source) }];
}

function attributesOf(block: Node): [name: string, value: Node][] {
  return inBody(block, 'attribute').flatMap((attribute) =>
    attribute.hasError
      ? []
      : childrenOf(attribute, 'expression').map((value): [string, Node] => [
          unquoted(attribute.firstNamedChild),
          value,
        ]),
  );
}

function localsIn(block: Node): HclFile['locals'] {
  if (block.firstNamedChild?.text !== 'locals') return [];
  return attributesOf(block).map(([name, value]) => [
    name,
    { references: referencesOf(value), members: membersOf(value) },
  ]);
}

function membersOf(value: Node): Expression['members'] {
  const literal = value.namedChildCount === 1 ? childrenOf(value, 'collection_value')[0]?.firstNamedChild : undefined;
  if (!literal) return undefined;
  return new Map(
    childrenOf(literal, 'object_elem', 'expression').map((member, position) =>
      member.type === 'expression'
        ? [String(position), referencesOf(member)]
        : [unquoted(member.childForFieldName('key')), referencesOf(member.childForFieldName('val'))],
    ),
  );
}

/** A reference ends before a splat, and before an index that is not a constant. */
function referencesOf(expression: Node | null): string[] {
  return (expression?.descendantsOfType('variable_expr') ?? []).map((variable) => {
    let reference = variable.text;
    for (let step = variable.nextNamedSibling; step && isConstantStep(step); step = step.nextNamedSibling)
      reference += step.text;
    return reference;
  });
}

function isConstantStep({ type, text }: Node): boolean {
  return type === 'get_attr' || (type === 'index' && /^\[(\d+|"[^"$%]*")\]$/.test(text));
}
