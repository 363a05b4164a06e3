import type { Step } from '../../../core/alerts/alert.js';
import type { Outline } from '../../../core/alerts/outline.js';
import { lineCount, type Section } from '../../../core/alerts/section.js';
import { clipped, codeBlock, escaped, leadingLines } from './slack-text.js';

const HEADER_BYTES = 150;
/** Slack's 3,000, less room for markup and for saying what was cut. */
const BLOCK_BYTES = 2800;
/** Slack has an undocumented limit on a whole message, which its users meet at about 13,000 characters. */
const MESSAGE_BYTES = 10_000;
const STEPS_BYTES = 7500;
const STEP_TEXT_BYTES = 400;
/** With two blocks for each section and one for each list, this stays under Slack's 50. */
const MAX_STEPS = 15;

type Text = { type: 'plain_text'; text: string; emoji: boolean } | { type: 'mrkdwn'; text: string; verbatim: true };
type Block = { type: 'header' | 'section'; text: Text } | { type: 'context'; elements: Text[] };

interface SlackMessage {
  /** What a notification shows. */
  text: string;
  mrkdwn: false;
  unfurl_links: false;
  unfurl_media: false;
  blocks: Block[];
}

/** The steps get their room first. Sections and lists share the rest, and pass on what they do not use. */
export function slackMessage(outline: Outline, sign: string): SlackMessage {
  const { headline, about, place, standing, sections, lists, rest, footer } = outline;
  const steps = stepBlocks(outline.steps);
  let room = MESSAGE_BYTES - textBytes(steps.blocks);
  let waiting = sections.length + lists.length;
  let isAbridged = steps.isAbridged;
  const fitted = (section: Section): { text: string; more: string } => {
    const share = Math.min(BLOCK_BYTES, Math.floor(room / waiting--));
    const whole = leadingLines(section.lines, share);
    const text = whole.length > 0 ? escaped(whole.join('\n')) : clipped(section.lines[0] ?? '', share);
    const hidden = lineCount(section) - Math.max(whole.length, 1);
    room -= Buffer.byteLength(text);
    isAbridged ||= hidden > 0;
    return { text, more: hidden > 0 ? `\n... and ${hidden} more` : '' };
  };

  const storyBlocks = sections.flatMap((section): Block[] => {
    const { text, more } = fitted(section);
    return [title(section.title), { type: 'section', text: literal(text + more) }];
  });
  const listBlocks = lists.map((list) => {
    const { text, more } = fitted(list);
    return markup(`*${escaped(list.title)} (${lineCount(list)})*\n${codeBlock(text)}${more}`);
  });
  const blocks: Block[] = [
    { type: 'header', text: literal(clipped(`${sign} ${headline}`, HEADER_BYTES)) },
    {
      type: 'context',
      elements: [...(standing ? [literal(standing)] : []), ...aboutTexts(about), literal(clipped(place, 200))],
    },
    ...storyBlocks,
    ...(steps.blocks.length > 0 ? [title('What to do next'), ...steps.blocks] : []),
    ...listBlocks,
    ...(isAbridged && rest ? stepBlocks([rest]).blocks : []),
    ...(footer ? [{ type: 'context', elements: [literal(clipped(footer, 200))] } satisfies Block] : []),
  ];
  return { text: clipped(headline, 300), mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks };
}

/** A command is shown whole or not at all, each in a box of its own to copy from. */
function stepBlocks(steps: readonly Step[]): { blocks: Block[]; isAbridged: boolean } {
  const shown = steps.slice(0, MAX_STEPS).map((step) => ({ ...step, text: clipped(step.text, STEP_TEXT_BYTES) }));
  let room = STEPS_BYTES - Buffer.byteLength(shown.map(({ text }) => text).join(''));
  let isAbridged = shown.length < steps.length;
  const blocks = shown.map(({ text, commands }) => {
    const boxes = commands.map((command) => codeBlock(escaped(command)));
    const fitting = leadingLines(boxes, Math.min(room, BLOCK_BYTES - Buffer.byteLength(text)));
    const hidden = commands.length - fitting.length;
    room -= Buffer.byteLength(fitting.join('\n'));
    isAbridged ||= hidden > 0;
    const more = hidden > 0 ? [`... and ${hidden} more, in the alert's e-mail and JSON`] : [];
    return markup([`• ${text}`, ...fitting, ...more].join('\n'));
  });
  return { blocks, isAbridged };
}

/** A name is no link's label, since a label is still markup. */
function aboutTexts(about: Outline['about']): Text[] {
  if (!about) return [];
  const label = literal(clipped(about.label, 400));
  return about.link ? [label, markupText(`<${escaped(about.link)}|Open in the console>`)] : [label];
}

/** Users' text goes here or into a code block, where `*`, `_` and `:smile:` mean nothing. */
function literal(escapedText: string): Text {
  return { type: 'plain_text', text: escapedText, emoji: false };
}

function markupText(text: string): Text {
  return { type: 'mrkdwn', text, verbatim: true };
}

function markup(text: string): Block {
  return { type: 'section', text: markupText(text) };
}

function title(text: string): Block {
  return { type: 'context', elements: [markupText(`*${text}*`)] };
}

function textBytes(blocks: readonly Block[]): number {
  return Buffer.byteLength(blocks.map((block) => ('text' in block ? block.text.text : '')).join(''));
}
