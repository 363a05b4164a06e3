import { plainText } from '../../../core/alerts/plain-text.js';

/** HTML that is safe to write. Only this file can make one. */
class Markup {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}

export type { Markup };

/** `false`, `null` and `undefined` write nothing. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export type Pieces = Generator<Markup, void>;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

const unindented = new WeakMap<TemplateStringsArray, string[]>();

/**
 * Every value is written as text, unless it came from this tag. Attributes must be quoted.
 * The template's own line breaks and indentation are dropped, and leave no space.
 */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(
    partsOf(template).reduce((source, part, position) => source + part + written(values[position]), ''),
  );
}

/** `html`, for more than memory should hold. A value may be in pieces too, each of which is made when its turn comes. */
export function* inPieces(template: TemplateStringsArray, ...values: (Content | Pieces)[]): Pieces {
  for (const [position, part] of partsOf(template).entries()) {
    const value = values[position];
    yield new Markup(part);
    if (isInPieces(value)) yield* value;
    else yield html`${value}`;
  }
}

/** For the page's own stylesheet and script, in which a browser reads no entities. */
export function inlineCode(element: 'style' | 'script', code: string): Markup {
  return new Markup(`<${element}>${code}</${element}>`);
}

/** Those items that are there, with a separator between them. */
export function separated(items: readonly Content[], separator: string): Content {
  return items.filter(Boolean).map((item, position) => [position > 0 && separator, item]);
}

function partsOf(template: TemplateStringsArray): string[] {
  const parts = unindented.get(template) ?? template.map((part) => part.replace(/\n\s*/g, ''));
  unindented.set(template, parts);
  return parts;
}

function isInPieces(value: Content | Pieces): value is Pieces {
  return typeof value === 'object' && value !== null && 'next' in value;
}

function written(content: Content): string {
  if (content instanceof Markup) return content.toString();
  if (typeof content === 'string') return plainText(content).replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? '');
  if (typeof content === 'number') return String(content);
  return content ? content.map(written).join('') : '';
}
