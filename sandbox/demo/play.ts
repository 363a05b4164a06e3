import { WRITE_ACTION } from '../ec2/reads.js';
import { startDemoAccount } from './demo-account.js';
import { wrongTurns } from './ending.js';
import {
  callsSection,
  conclude,
  emailSection,
  groupSection,
  heading,
  pagesSection,
  paragraph,
  say,
} from './narration.js';
import { PAGER_SECRET, STORIES, type Story } from './stories.js';

/** Plays a story in an account of its own, and says whether it ended as it should. */
export async function play(story: Story): Promise<boolean> {
  const account = await startDemoAccount({ settings: story.settings });
  account.ec2.groups.network.idsIssued = 1000 * STORIES.indexOf(story);
  try {
    const pager = await account.vendors.pagerDuty(PAGER_SECRET);
    const group = await account.group(story.group);
    account.forget();
    say(heading(story.title), paragraph(story.setting), groupSection('Before', group));

    await story.play(account, group);
    await account.settle();
    const emails = account.emails().map(emailSection);
    const calls = account.requests({ service: 'ec2', action: WRITE_ACTION });
    const pages = pager.pages.length > 0 ? [pagesSection(pager.pages, calls[0]?.at ?? 0)] : [];
    say(callsSection(calls), groupSection('After', group), ...emails, ...pages);

    return conclude(wrongTurns(story.ending, account, group, pager), story.ending.moral);
  } finally {
    await account.stop();
  }
}
