interface XmlStyle {
  /** The element for each entry of a list. Without one, the list's own element is repeated. */
  item?: string;
  nameOf?(member: string, parent: object): string;
}

function escaped(text: string): string {
  if (!/[&<>\r]/.test(text)) return text;
  return text.replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function xml(name: string, value: unknown, style: XmlStyle = {}): string {
  if (value === undefined) return '';
  let content = '';
  if (Array.isArray(value)) {
    content = value.map((item) => xml(style.item ?? name, item, style)).join('');
    if (!style.item) return content;
  } else if (typeof value === 'object' && value !== null) {
    for (const member in value) {
      const child = value[member as keyof object];
      if (child !== undefined) content += xml(style.nameOf?.(member, value) ?? member, child, style);
    }
  } else content = escaped(String(value));
  return `<${name}>${content}</${name}>`;
}
