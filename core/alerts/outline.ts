import type { Alert, Step } from './alert.js';
import { isId } from './commands.js';
import { consoleLink } from './console-link.js';
import { digestLists } from './digest-lists.js';
import { groupLabel, headline } from './headline.js';
import { theRest } from './next-steps.js';
import { shortLine } from './plain-text.js';
import { ruleLists } from './rule-lists.js';
import type { Section } from './section.js';
import { standing } from './standing.js';
import { clockTime, story } from './story.js';

/** A message for a person, in reading order and without markup. E-mail and every channel render it. */
export interface Outline {
  headline: string;
  /** What the message is about, and its page in the console. */
  about?: { label: string; link?: string };
  /** Where and when. */
  place: string;
  /** An alert's severity and state. */
  standing?: string;
  sections: Section[];
  steps: Step[];
  /** Rules or groups. They come after the steps, which a long list would otherwise bury. */
  lists: Section[];
  /** For a renderer that cannot show every line. */
  rest?: Step;
  footer?: string;
}

export function alertOutline(alert: Alert, partition: string): Outline {
  const { account, region, groupId, vpcId, time } = alert;
  const link = isId(groupId) ? consoleLink(partition, region, 'ec2', `SecurityGroup:groupId=${groupId}`) : undefined;
  const hasLines = ({ lines }: Section): boolean => lines.length > 0;
  return {
    headline: headline(alert),
    about: groupId ? { label: groupLabel(alert, 255), link } : undefined,
    place: shortLine([`Account ${account}`, region, vpcId, clockTime(time)].filter(Boolean).join(', '), 150),
    standing: standing(alert),
    sections: story(alert).filter(hasLines),
    steps: alert.nextSteps ?? [],
    lists: [...ruleLists(alert), ...digestLists(alert)].filter(hasLines),
    rest: theRest(alert),
    footer: `Incident ${shortLine(alert.incidentId, 100)}`,
  };
}
