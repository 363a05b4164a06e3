import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../files/json.js';
import { JSON_INPUT, SOURCE_FILE } from '../../../files/limits.js';
import { readText } from '../../../files/text.js';
import { EXIT, Failure, naming } from '../../failure.js';
import { shaped } from '../read/shaped.js';
import { blockAddress, STEP } from '../read/terraform-addresses.js';
import { type Expression, type HclFile, hclParser } from './hcl.js';

interface Module {
  folder: string;
  /** It was downloaded, so its lines are of no use in a review. */
  isInstalled: boolean;
  blocks: Map<string, HclFile['blocks'][number] & { file: string }>;
  locals: Map<string, Expression>;
}

const installedSchema = z.object({ Modules: z.array(z.object({ Key: z.string(), Dir: z.string() })) });

/** The Terraform code that a plan was made from. A module is read when it is first needed. Throws `Failure`. */
export class SourceCode {
  readonly #modules = new Map<string, Module | undefined>();
  readonly #folders = new Map<string, Omit<Module, 'isInstalled'>>();

  private constructor(
    readonly root: string,
    private readonly parse: (text: string) => HclFile,
  ) {}

  static async open(root: string): Promise<SourceCode> {
    const refuse = (why: string): Failure =>
      new Failure(EXIT.badInput, `--source ${root} ${why}. Name the folder in which the plan was made.`);
    const found = existsSync(root) ? statSync(root) : undefined;
    if (!found?.isDirectory()) throw refuse(found ? 'is not a folder' : 'does not exist');
    if (filesIn(root).length === 0) throw refuse('has no .tf file');
    return new SourceCode(root, await hclParser());
  }

  /** Where a resource is declared. For one in a downloaded module, where that module is called. */
  placeOf(address: string): { file: string; line: number } | undefined {
    const { modules, block } = blockAddress(address);
    const installedAt = modules.findIndex(
      (_, depth) => this.#module(modules.slice(0, depth + 1))?.isInstalled !== false,
    );
    const found =
      installedAt < 0
        ? this.#module(modules)?.blocks.get(block)
        : this.#module(modules.slice(0, installedAt))?.blocks.get(`module.${modules[installedAt]}`);
    return found && { file: found.file, line: found.line };
  }

  /** What `local.name`, `local.name.key` or `local.name["key"]` refers to. */
  referencesOfLocal(modules: string[], reference: string): string[] | undefined {
    const [, [, name = '', index] = [], [, attribute] = []] = [...reference.matchAll(STEP)];
    const local = this.#module(modules)?.locals.get(name);
    const member = index?.replace(/^\["?|"?\]$/g, '') ?? attribute;
    return (member !== undefined && local?.members?.get(member)) || local?.references;
  }

  #module(names: string[]): Module | undefined {
    const key = names.join('.');
    if (!this.#modules.has(key)) this.#modules.set(key, this.#find(names));
    return this.#modules.get(key);
  }

  #find(names: string[]): Module | undefined {
    if (names.length === 0) return { ...this.#read(this.root), isInstalled: false };
    const parent = this.#module(names.slice(0, -1));
    const source = parent?.blocks.get(`module.${names.at(-1)}`)?.source;
    if (!parent || source === undefined) return undefined;
    const isLocal = /^\.\.?[/\\]/.test(source);
    const folder = isLocal ? join(parent.folder, source) : this.#installedFolder(names.join('.'));
    return folder && existsSync(folder)
      ? { ...this.#read(folder), isInstalled: parent.isInstalled || !isLocal }
      : undefined;
  }

  /** `init` lists where it has put each module. */
  #installedFolder(key: string): string | undefined {
    const list = join(this.root, '.terraform', 'modules', 'modules.json');
    if (!existsSync(list)) return undefined;
    const { Modules } = naming(list, () =>
      shaped(installedSchema, parseJson(readText(list, SOURCE_FILE), JSON_INPUT), 'list of modules'),
    );
    const folder = Modules.find(({ Key }) => Key === key)?.Dir;
    return folder && resolve(this.root, folder);
  }

  #read(folder: string): Omit<Module, 'isInstalled'> {
    const known = this.#folders.get(folder);
    if (known) return known;
    const files = filesIn(folder).map((file) => ({
      file,
      ...this.parse(naming(file, () => readText(file, SOURCE_FILE))),
    }));
    // An override file changes a block that is declared elsewhere, so its locals win and its lines do not.
    const ordered = files.toSorted((a, b) => Number(isOverride(a.file)) - Number(isOverride(b.file)));
    const blocks = ordered
      .toReversed()
      .flatMap(({ file, blocks }) => blocks.map((block) => [block.address, { ...block, file }] as const));
    const module = { folder, blocks: new Map(blocks), locals: new Map(ordered.flatMap(({ locals }) => locals)) };
    this.#folders.set(folder, module);
    return module;
  }
}

/** OpenTofu reads `main.tofu` in place of `main.tf`. */
function filesIn(folder: string): string[] {
  const names = new Set(readdirSync(folder).filter((name) => /^[^.#].*\.(tf|tofu)$/.test(name)));
  return [...names]
    .filter((name) => !(name.endsWith('.tf') && names.has(name.replace(/tf$/, 'tofu'))))
    .map((name) => join(folder, name));
}

function isOverride(file: string): boolean {
  return /(^|_)override\.\w+$/.test(basename(file));
}
