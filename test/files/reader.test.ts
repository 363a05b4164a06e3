import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CORE_SCHEMA } from 'js-yaml';
import { afterAll, describe, expect, it } from 'vitest';
import { documentsIn } from '../../cli/check/read/document.js';
import { parseJson } from '../../files/json.js';
import { readText } from '../../files/text.js';
import { parseYaml } from '../../files/yaml.js';
import { readSettingsFile } from '../../infra/settings-file.js';

const parseDocument = (text) => [...documentsIn(text)][0];

const folder = mkdtempSync(join(tmpdir(), 'reader-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(content) {
  writeFileSync(join(folder, 'file'), content);
  return join(folder, 'file');
}

const limits = { megabytes: 1, nodes: 1000 };

describe.each([
  ['JSON', (text) => parseJson(text, limits)],
  ['YAML', (text) => parseYaml(text, { schema: CORE_SCHEMA, limits })],
])('%s', (_, parse) => {
  it('is read at the limit of nodes, and refused one past it', () => {
    const list = (length) => JSON.stringify(Array(length).fill([]).with(0, 'a "[,{" \\'));
    expect(parse(list(999))).toHaveLength(999);
    expect(() => parse(list(1000))).toThrow('limit of 1,000 nodes');
  });

  it('is read at the limit of nesting, and refused one past it', () => {
    const nested = (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`;
    expect(parse(nested(200)).flat(200)).toEqual([1]);
    expect(() => parse(nested(201))).toThrow('limit of 200 levels');
  });
});

it('reads a file at the limit of bytes, and refuses one past it', () => {
  expect(readText(saved('a'.repeat(2 ** 20)), limits)).toHaveLength(2 ** 20);
  expect(() => readText(saved('a'.repeat(2 ** 20 + 1)), limits)).toThrow('limit of 1 MB');
});

it.each([
  ['a long text', `a: &a ${'x'.repeat(10_000)}\nb: [${Array(200).fill('*a')}]`, 'limit of 1 MB'],
  ['a list', `a: &a [${Array(50).fill(1)}]\nb: [${Array(50).fill('*a')}]`, 'limit of 1,000 nodes'],
  ['deep lists', `a: &a ${'['.repeat(150)}${']'.repeat(150)}\nb: ${'['.repeat(150)}*a${']'.repeat(150)}`, '200 levels'],
])('counts an alias of %s as a copy', (_, text, limit) => {
  expect(() => parseYaml(text, { schema: CORE_SCHEMA, limits })).toThrow(limit);
});

describe('a syntax error gives its line and kind, and none of the text', () => {
  const errorOf = (read) => {
    try {
      return `It was read as ${JSON.stringify(read())}`;
    } catch (error) {
      return `${error.stack} ${error.cause}`;
    }
  };

  it.each([
    ['*hunter2', 'an alias has no anchor'],
    ['!hunter2!x y', 'a tag is unknown'],
    ['!hunter2%zz y', 'a tag is unknown'],
    ['!<hunter2> y', 'a tag is unknown'],
    ['"\\qhunter2"', 'a backslash starts no valid escape'],
    ['[hunter2 }', 'a comma or a closing bracket'],
    ['@hunter2', 'the indentation is wrong, or a value needs quotes'],
    ['hunter2: x', 'the indentation is wrong, or a value needs quotes'],
    ['|hunter2', 'something unexpected'],
    ['hunter2\0', 'there is a control character'],
  ])('in YAML: %j', (value, kind) => {
    const text = `Parameters:\n  Password:\n    NoEcho: true\n    Default: ${value}\nResources: {}\n`;
    for (const error of [errorOf(() => parseDocument(text)), errorOf(() => readSettingsFile(saved(text)))]) {
      expect(error).toContain(`at line 4: ${kind}`);
      expect(error).not.toContain('hunter2');
    }
  });

  it.each([
    ['*hunter2', 'invalid symbol'],
    ['"hunter2" "x": 1', 'comma expected'],
    ['"\\qhunter2"', 'invalid escape character'],
    ['["hunter2",]', 'value expected'],
  ])('in JSON: %j', (value, kind) => {
    const error = errorOf(() => parseDocument(`{"Parameters": {\r\n"Password": {\r\n"Default": ${value}\r\n}}}`));
    expect(error).toContain(`at line 3: ${kind}`);
    expect(error).not.toContain('hunter2');
  });
});

describe('the bytes of a settings file', () => {
  const text = 'overrides:\n- match: { names: caf\uFFFD }\n  ignore: true\n  reason: lab\n';

  it.each([
    ['as it is', text],
    ['with a BOM, CRLF and empty lines', `\uFEFF\r\n${text.replaceAll('\n', '\r\n\r\n')}`],
    ['between document markers', `---\n${text}---\n`],
  ])('may hold U+FFFD, %s', (_, content) => {
    expect(readSettingsFile(saved(content)).overrides).toEqual([
      { match: { names: ['caf\uFFFD'] }, ignore: true, reason: 'lab' },
    ]);
  });

  it.each([
    ['Latin-1', Buffer.from('# café\n', 'latin1')],
    ['UTF-16 with no BOM', Buffer.from('mode: alert\n', 'utf16le')],
  ])('are refused as %s', (_, bytes) => {
    expect(() => readSettingsFile(saved(bytes))).toThrow('Save it as UTF-8');
  });
});

it.each([
  ['JSON', '{"Outputs": {"Web": {}}, "Resources": {\n"Db": {"Web": {}},\n\n"Web": {}}}'],
  ['YAML', 'Resources:\n  Db: &db { Web: {} }\n\n  Web: *db\nOutputs:\n  Web: {}\n'],
  ['YAML in braces', 'Resources: {\n  Db: { Web: {} },\n\n  "Web": {} }\n'],
])('finds the line of each resource in %s', (_, text) => {
  expect(Object.fromEntries(parseDocument(text).resourceLines)).toEqual({ Db: 2, Web: 4 });
});

it("reads a quoted text whose last line is at its key's indentation, as CloudFormation does", () => {
  expect(parseDocument("Note:\n  Text: !Sub '[\n    1\n  ]'\n").value).toEqual({
    Note: { Text: { 'Fn::Sub': '[ 1 ]' } },
  });
});

it('reads a no-break space in a template as a space', () => {
  expect(parseDocument('Web:\n\u00A0 Type:\u00A0Group').value).toEqual({ Web: { Type: 'Group' } });
});
