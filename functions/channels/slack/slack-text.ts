const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Without `<`, nothing can be a mention or a link. */
export function escaped(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

/** Escaped, and cut between characters. Slack counts characters, and none is shorter than a byte. */
export function clipped(text: string, bytes: number): string {
  const whole = escaped(text);
  if (Buffer.byteLength(whole) <= bytes) return whole;
  let kept = '';
  let room = bytes - '...'.length;
  for (const character of text) {
    const piece = escaped(character);
    room -= Buffer.byteLength(piece);
    if (room < 0) break;
    kept += piece;
  }
  return `${kept}...`;
}

/** The first lines that fit together, each whole. */
export function leadingLines(lines: readonly string[], bytes: number): string[] {
  let room = bytes;
  const end = lines.findIndex((line) => {
    room -= Buffer.byteLength(escaped(line)) + '\n'.length;
    return room < 0;
  });
  return end === -1 ? [...lines] : lines.slice(0, end);
}

/** Slack has no way to escape a backtick, and three would end the block. */
export function codeBlock(escapedText: string): string {
  return `\`\`\`\n${escapedText.replaceAll('`', "'")}\n\`\`\``;
}
