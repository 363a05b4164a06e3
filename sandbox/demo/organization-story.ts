import { isDeepStrictEqual } from 'node:util';
import colors from 'picocolors';
import { PROGRAM } from '../../core/alerts/commands.js';
import { MINUTE } from '../../core/time.js';
import type { Group } from '../group.js';
import { ANALYTICS, ON_CALL, PAYMENTS, PROD_UNIT, SHOP } from '../organization/landscape.js';
import { type Organization, startOrganization } from '../organization/organization.js';
import { APP, postgres, VPN } from '../rules.js';
import { destroy } from '../stack/deploy.js';
import { runCommand } from './command.js';
import { EVENT_DELAY_SECONDS } from './demo-account.js';
import { conclude, emailSection, groupSection, heading, paragraph, say, section } from './narration.js';
import { DATABASE } from './stories.js';

const TITLE = 'An organization: three accounts, one place to look';
const SETTING = `One deploy has put a hub in one account and an install in each of three others. In ${PAYMENTS} a deploy fails. In ${SHOP} someone empties a group in the console. In ${ANALYTICS} someone deletes the install.`;
const MORAL = 'One account restored by itself, one was restored from the hub, and the silent one did not go unnoticed.';
const BACKSTORY_MINUTES = 70;
const LOSS_AGE_MINUTES = 5;

export const ORGANIZATION_STORY = { names: ['organization', 'org'], title: TITLE, play: playOrganization };

/** It is played in the past, so that the accounts' clock ends up agreeing with the command line's. */
async function playBackstory(organization: Organization): Promise<[Group, Group]> {
  const advanceTo = (minutesAgo: number): Promise<void> =>
    organization.advance((Date.now() - minutesAgo * MINUTE - organization.clock.now()) / 1000);
  const [payments, shop] = [organization.account(PAYMENTS), organization.account(SHOP)];
  for (const { events } of organization.members) events.delays = () => [EVENT_DELAY_SECONDS];
  const paymentsDb = await payments.group({ name: 'payments-db', ingress: DATABASE });
  const ordersDb = await shop.group({ name: 'orders-db', ingress: DATABASE });
  const analytics = organization.account(ANALYTICS);
  destroy(analytics, analytics.deployed?.name);
  await advanceTo(LOSS_AGE_MINUTES);
  await payments.terraform.replace(paymentsDb, [...DATABASE, postgres(VPN), postgres(APP)]);
  await shop.person.wipe(ordersDb);
  await advanceTo(0);
  return [paymentsDb, ordersDb];
}

async function enter({ hub }: Organization, line: string): Promise<string> {
  const output = await runCommand(line.split(' '), hub.environment(ON_CALL));
  say(colors.bold(`$ sg-guardrail ${line}`), output);
  return output;
}

async function playOrganization(): Promise<boolean> {
  const organization = await startOrganization({
    accounts: { [PAYMENTS]: PROD_UNIT, [SHOP]: PROD_UNIT, [ANALYTICS]: PROD_UNIT },
    startAt: Date.now() - BACKSTORY_MINUTES * MINUTE,
  });
  try {
    say(heading(TITLE), paragraph(SETTING));
    const [failed, wiped] = await playBackstory(organization);
    const { hub, clock } = organization;
    const [alerts, emails, wasLeftEmpty] = [hub.alerts(), hub.emails(), wiped.ingress().length === 0];
    const ofWipe = emails.filter((_email, index) => alerts[index]?.groupId === wiped.id);
    say(
      section(
        'E-mails from the hub',
        emails.map(({ subject }) => subject),
      ),
      ...ofWipe.map(emailSection),
    );

    clock.run();
    const status = await enter(organization, 'status --org');
    const lines = ofWipe.flatMap(({ body }) => body.split('\n').map((line) => line.trim()));
    const restore = lines.find((line) => line.startsWith(`${PROGRAM} restore `) && line.includes(`--account ${SHOP}`));
    if (restore) await enter(organization, `${restore.slice(PROGRAM.length + 1)} --yes`);
    say(groupSection('After', wiped));

    const told = (account: string, outcome: string): boolean =>
      alerts.some((alert) => alert.account === account && alert.outcome === outcome);
    const problems = [
      !isDeepStrictEqual(failed.ingress(), DATABASE) && `${failed.name} was not restored.`,
      !told(PAYMENTS, 'restored') && `The hub did not tell of the restore in ${PAYMENTS}.`,
      !(told(SHOP, 'alerted') && wasLeftEmpty) && `The wipe in ${SHOP} should have been alerted and left alone.`,
      !told(ANALYTICS, 'alerted') && `The hub did not tell that ${ANALYTICS} is silent.`,
      !status.split('\n').some((line) => line.includes(ANALYTICS) && /silent/i.test(line)) &&
        `status --org does not show ${ANALYTICS} as silent.`,
      !isDeepStrictEqual(wiped.ingress(), DATABASE) && `The alert's line did not restore ${wiped.name}.`,
      [hub, ...organization.members].some((account) => account.deadLetters().length > 0) &&
        'A message ended in the dead letters.',
    ];
    return conclude(
      problems.filter((problem) => problem !== false),
      MORAL,
    );
  } finally {
    await organization.stop();
  }
}
