import { plainText } from '../../core/alerts/plain-text.js';
import type { ChannelResult } from '../../core/channels/channel-test.js';
import { CHANNELS } from '../../core/policy/routes.js';
import type { Tested } from '../../functions/control/answers.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import { type Session, whereText } from '../session.js';
import type { Colours } from '../terminal.js';
import { audienceText } from '../text/audience.js';
import { row } from '../text/row.js';

export async function testAlert(session: Session, group: string | undefined): Promise<number> {
  const groupId = group === undefined ? undefined : await findGroup(session, group);
  session.terminal.progress('Sending the test...');
  const answer = await session.control({ action: 'test-alert', groupId });
  const { topic, channels, routes } = answer;
  session.terminal.answer(answer, (colours) => [
    `Test incident ${answer.incidentId}, in ${whereText(session)}`,
    topic.error
      ? row('Topic', colours.red(plainText(topic.error)))
      : row('Alerts', audienceText(topic.subscriptions, colours)),
    ...channels.flatMap((result) => channelLines(result, colours)),
    ...(routes ? ['', ...routeLines(routes, colours)] : []),
  ]);
  return answer.outcome === 'sent' && topic.subscriptions?.confirmed !== 0 ? EXIT.ok : EXIT.attention;
}

function channelLines({ channel, secret, routes, ok, open, closed }: ChannelResult, { green, red }: Colours): string[] {
  const names = [...(secret ? [secret] : []), ...routes.map((index) => `routes[${index}]`)].join(', ');
  const answers = open === closed ? [open] : [`open: ${open}`, `closed: ${closed}`];
  return [
    row(CHANNELS[channel].name, `${ok ? green('took both') : red('FAILED')}${names && ` (${plainText(names)})`}`),
    ...answers.map((answer) => row('', plainText(answer))),
  ];
}

function routeLines(routes: NonNullable<Tested['routes']>, { green }: Colours): string[] {
  if (routes.length === 0) return ['The settings have no routes.'];
  return routes.map(({ index, matches, minSeverity }) =>
    row(`routes[${index}]`, matches ? `${green('matches')}, from severity ${minSeverity} up` : 'does not match'),
  );
}
