import { EVENT_DELAY_SECONDS } from './demo-account.js';
import { paragraph, say, section } from './narration.js';
import { ORGANIZATION_STORY } from './organization-story.js';
import { play } from './play.js';
import { REPLAY_STORY } from './replay-story.js';
import { serve } from './serve.js';
import { STORIES } from './stories.js';

interface Story {
  /** The first is the one that lists show. */
  names: string[];
  title: string;
  /** Says whether it ended as it should. */
  play(): Promise<boolean>;
}

const ALL: Story[] = [
  ...STORIES.map((story) => ({ ...story, play: () => play(story) })),
  REPLAY_STORY,
  ORGANIZATION_STORY,
];
const DEFAULT_NAMES = ['A', 'C', 'healthy'];

function storiesNamed(given: string): Story[] {
  const name = given
    .trim()
    .toLowerCase()
    .replace(/^incident[- ]?/, '');
  return ALL.filter(({ names }) => name === 'all' || names.some((one) => one.toLowerCase() === name));
}

function catalogue(title: string, stories: Story[]): string {
  return section(
    title,
    stories.map((story) => `${story.names.slice(0, 2).join(', ').padEnd(18)}${story.title}`),
  );
}

/** Gives the exit code: 1 if a story did not end as it should, and 2 for an unknown name. */
export async function runDemo(names: string[]): Promise<number> {
  const unknown = names.find((name) => storiesNamed(name).length === 0);
  if (unknown !== undefined) {
    console.error(catalogue(`There is no story named ${JSON.stringify(unknown)}. Give "all", or any of these:`, ALL));
    return 2;
  }
  const stories = new Set((names.length > 0 ? names : DEFAULT_NAMES).flatMap(storiesNamed));
  say(
    paragraph(
      `The guardrail's real template and functions run here against a simulated AWS account, and nothing leaves this machine. Time is simulated too: each CloudTrail event takes ${EVENT_DELAY_SECONDS} s to arrive.`,
    ),
  );
  let failed = false;
  for (const story of stories) if (!(await story.play())) failed = true;
  const others = ALL.filter((story) => !stories.has(story));
  if (names.length === 0) say(catalogue('More stories, to play by name:', others));
  return failed ? 1 : 0;
}

/** Runs until Ctrl-C, and gives the exit code. */
export async function serveDemo(names: string[] = []): Promise<number> {
  if (names.length > 0) {
    console.error('--serve plays a story of its own. Leave out either --serve or the names.');
    return 2;
  }
  await serve();
  return 0;
}
