import type { Step } from '../../../core/alerts/alert.js';
import type { Outline } from '../../../core/alerts/outline.js';
import { shortened } from '../../../core/alerts/plain-text.js';
import { lineCount, type Section } from '../../../core/alerts/section.js';

/** Teams takes 28 kB, but counts them after the workflow has added to the card. */
const MESSAGE_BYTES = 19_000;

interface Room {
  /** In each section and each list. */
  lines: number;
  steps: number;
  /** In each step. */
  commands: number;
  /** Of a line or a sentence. */
  length: number;
}

/** From the most to the least. The lists give way before the steps. */
const ROOMS: Room[] = [
  ...[60, 25, 10, 4].map((lines) => ({ lines, steps: 15, commands: 12, length: 600 })),
  { lines: 4, steps: 8, commands: 2, length: 400 },
  { lines: 2, steps: 3, commands: 2, length: 300 },
  { lines: 1, steps: 1, commands: 2, length: 120 },
];
/** It fits whatever the outline holds. */
const LEAST_ROOM: Room = { lines: 1, steps: 1, commands: 0, length: 60 };

interface TextRun {
  type: 'TextRun';
  text: string;
  weight?: 'Bolder';
  size?: 'Medium' | 'Small';
  fontType?: 'Monospace';
  isSubtle?: boolean;
}
type Style = Omit<TextRun, 'type' | 'text'>;

interface Block {
  type: 'RichTextBlock';
  inlines: [TextRun];
}

interface TeamsMessage {
  type: 'message';
  attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive'; content: Card }];
}

interface Card {
  type: 'AdaptiveCard';
  version: '1.4';
  msteams: { width: 'Full' };
  body: Block[];
  actions: { type: 'Action.OpenUrl'; title: string; url: string }[];
}

const TITLE: Style = { weight: 'Bolder' };
const CODE: Style = { fontType: 'Monospace', size: 'Small' };
const ASIDE: Style = { isSubtle: true, size: 'Small' };

export function teamsMessage(outline: Outline, sign: string): TeamsMessage {
  const within = (room: Room): TeamsMessage => ({
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content: card(outline, sign, room) }],
  });
  return within(ROOMS.find((room) => escapedBytes(within(room)) <= MESSAGE_BYTES) ?? LEAST_ROOM);
}

function card(outline: Outline, sign: string, room: Room): Card {
  const { headline, about, place, standing, sections, steps, lists, rest, footer } = outline;
  const sectionBlocks = (section: Section, title: string, style?: Style): Block[] => {
    const lines = section.lines.slice(0, room.lines).map((line) => shortened(line, room.length));
    return [block(title, TITLE), block([...lines, ...more(lineCount(section) - lines.length)].join('\n'), style)];
  };
  // A command is shown whole or not at all.
  const stepBlocks = ({ text, commands }: Step): Block[] => [
    block(`• ${shortened(text, room.length)}`),
    ...commands.slice(0, room.commands).map((command) => block(command, CODE)),
    ...more(commands.length - room.commands).map((text) => block(text, ASIDE)),
  ];
  const isAbridged =
    [...sections, ...lists].some((section) => lineCount(section) > Math.min(room.lines, section.lines.length)) ||
    steps.length > room.steps ||
    steps.some(({ commands }) => commands.length > room.commands);
  // No line begins with a name, which could be made to look like a command.
  const where = [standing, about && `About ${about.label}`, place].flatMap((text) =>
    text ? shortened(text, room.length) : [],
  );
  return {
    type: 'AdaptiveCard',
    version: '1.4',
    msteams: { width: 'Full' },
    body: [
      block(shortened(`${sign} ${headline}`, 200), { ...TITLE, size: 'Medium' }),
      block(where.join('\n'), ASIDE),
      ...sections.flatMap((section) => sectionBlocks(section, section.title)),
      ...(steps.length > 0 ? [block('What to do next', TITLE)] : []),
      ...steps.slice(0, room.steps).flatMap(stepBlocks),
      ...more(steps.length - room.steps).map((text) => block(text, ASIDE)),
      ...lists.flatMap((list) => sectionBlocks(list, `${list.title} (${lineCount(list)})`, CODE)),
      ...(isAbridged && rest ? stepBlocks(rest) : []),
      ...(footer ? [block(footer, ASIDE)] : []),
    ],
    actions: about?.link ? [{ type: 'Action.OpenUrl', title: 'Open in the console', url: about.link }] : [],
  };
}

function more(hidden: number): string[] {
  return hidden > 0 ? [`... and ${hidden} more`] : [];
}

/** A text run has no Markdown. All that it would act on is `{{DATE(…)}}` and `{{TIME(…)}}`. */
function block(text: string, style: Style = {}): Block {
  return { type: 'RichTextBlock', inlines: [{ type: 'TextRun', text: text.replace(/\{(?=\{)/g, '{ '), ...style }] };
}

/** On its way the card may be written again, with six bytes for whatever is not plain ASCII. */
function escapedBytes(message: TeamsMessage): number {
  return JSON.stringify(message).replace(/[^ -~]|[<>&']/g, '\\u0000').length;
}
