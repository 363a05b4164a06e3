import { BadInput } from '../bad-input.js';
import { type Document, MAX_DEPTH, TOO_DEEP } from './document.js';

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
