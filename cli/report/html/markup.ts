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

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

const unindented = new WeakMap<TemplateStringsArray, string[]>();

/**
 * Every value is written as text, unless it came from this tag. Attributes must be quoted.
 * The template's own line breaks and indentation are dropped, and leave no space.
 */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = unindented.get(template) ?? template.map((part) => part.replace(/\n\s*/g, ''));
  unindented.set(template, parts);
  return new Markup(parts.map((part, position) => part + written(values[position])).join(''));
}

/** For the page's own stylesheet and script, in which a browser reads no entities. */
export function inlineCode(element: 'style' | 'script', code: string): Markup {
  return new Markup(`<${element}>${code}</${element}>`);
}

/** Those items that are there, with a separator between them. */
export function separated(items: readonly Content[], separator: string): Content {
  return items.filter(Boolean).map((item, position) => [position > 0 && separator, item]);
}

function written(content: Content): string {
  if (content instanceof Markup) return content.toString();
  if (typeof content === 'string') return plainText(content).replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? '');
  if (typeof content === 'number') return String(content);
  return content ? content.map(written).join('') : '';
}
