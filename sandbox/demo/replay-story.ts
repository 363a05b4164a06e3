import colors from 'picocolors';
import { DAY } from '../../core/time.js';
import { type Account, startAccount } from '../account.js';
import { APP, https, OFFICE, postgres, ssh, tcp, VPN, WORKERS, WORLD } from '../rules.js';
import { runCommand } from './command.js';
import { conclude, heading, paragraph, say } from './narration.js';
import { DATABASE } from './stories.js';

const TITLE = 'A month is replayed: what the guardrail would have done';
const SETTING =
  'Nothing is installed in this account. In its last month a deploy failed, a responder locked a host down, and someone opened SSH for an afternoon, amid ordinary deploys and CI jobs. The command reads that from CloudTrail.';
const EXPECTED = /^3 incidents, of which it would have restored 1\./m;

export const REPLAY_STORY = { names: ['replay', 'month'], title: TITLE, play: playReplay };

/** The month is played in the past, so that the account's clock ends up agreeing with the command line's. */
async function playMonth(account: Account): Promise<void> {
  const { terraform, ci, responder, person } = account;
  const db = account.seed({ name: 'orders-db', ingress: DATABASE });
  const web = account.seed({ name: 'web', ingress: [https(WORLD)] });
  const host = account.seed({ name: 'build-host', ingress: [ssh(OFFICE), tcp(8080, APP)] });
  account.seed({ name: 'old-cache', ingress: [tcp(6379, WORKERS)], inUse: false });
  const events: Record<number, () => Promise<unknown>> = {
    4: () => terraform.replace(web, [https(WORLD), tcp(80, WORLD)]),
    9: async () => {
      await terraform.replace(db, [...DATABASE, postgres(VPN), postgres(APP)]);
      await account.advance(47 * 60);
      await terraform.authorize(db, [...DATABASE, postgres(VPN)]);
    },
    17: async () => {
      await responder.wipe(host);
      await account.advance(5 * 3600);
      await responder.authorize(host, [ssh(OFFICE), tcp(8080, APP)]);
    },
    23: async () => {
      await person.authorize(web, [ssh(WORLD)]);
      await account.advance(3 * 3600);
      await person.revoke(web, [ssh(WORLD)]);
    },
  };
  const start = account.clock.now();
  for (let day = 1; day < 30; day++) {
    await account.advance((start + day * DAY - account.clock.now()) / 1000);
    const runner = [postgres(`203.0.113.${day}/32`)];
    await ci.authorize(db, runner);
    await account.advance(240);
    await ci.revoke(db, runner);
    await account.advance(3600);
    await events[day]?.();
  }
  await account.advance((Date.now() - account.clock.now()) / 1000);
}

async function playReplay(): Promise<boolean> {
  const account = await startAccount({ deploy: false, startAt: Date.now() - 30 * DAY });
  try {
    await playMonth(account);
    account.clock.run();
    say(heading(TITLE), paragraph(SETTING), colors.bold('$ sg-guardrail replay --live --since "30 days ago"'));
    const output = await runCommand(['replay', '--live', '--since', '30 days ago'], account.environment());
    say(output);
    const problems = EXPECTED.test(output) ? [] : ['It should find three incidents, and restore one.'];
    return conclude(problems, 'The failed deploy would have been undone, and the lock-down left alone.');
  } finally {
    await account.stop();
  }
}
