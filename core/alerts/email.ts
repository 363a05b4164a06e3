import type { Step } from './alert.js';
import type { Outline } from './outline.js';
import { shortened } from './plain-text.js';
import { lineCount, type Section } from './section.js';

const SENTENCES_PER_SECTION = 15;
/** Shared by the lists. */
const LIST_LINES = 200;

/** SNS takes ASCII only, and fewer than 100 characters. */
export function emailSubject({ headline }: Outline, member?: string): string {
  return shortened(`[sg-guardrail${member ? ` ${member}` : ''}] ${headline.replace(/[^ -~]/gu, '?')}`, 99);
}

export function emailBody(outline: Outline): string {
  const { headline, about, place, standing, sections, steps, lists, rest, footer } = outline;
  const share = Math.floor(LIST_LINES / lists.length);
  const isAbridged =
    sections.some((section) => lineCount(section) > SENTENCES_PER_SECTION) ||
    lists.some((list) => lineCount(list) > share);
  const hasFullName = !about || headline.includes(about.label);
  const paragraphs = [
    [headline, standing, hasFullName ? '' : `Group ${about.label}`, place, about?.link],
    ...sections.map((section) => [section.title.toUpperCase(), ...indented(section, SENTENCES_PER_SECTION)]),
    ...steps.map((step, index) => [index === 0 ? 'WHAT TO DO NEXT' : '', ...stepLines(step, '* ')]),
    ...lists.map((list) => [`${list.title.toUpperCase()} (${lineCount(list)})`, ...indented(list, share)]),
    isAbridged && rest ? stepLines(rest, '') : [],
    [footer],
  ];
  const texts = paragraphs.map((lines) => lines.filter(Boolean).join('\n'));
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}

function indented(section: Section, most: number): string[] {
  const shown = section.lines.slice(0, most);
  const more = lineCount(section) - shown.length;
  return [...shown, ...(more > 0 ? [`... and ${more} more`] : [])].map((line) => `  ${line}`);
}

/** A command has its line to itself, so that it can be copied whole. */
function stepLines({ text, commands }: Step, bullet: string): string[] {
  return [`${bullet}${text}`, ...commands.map((command) => `    ${command}`)];
}
