import { OVERVIEW_FUNCTION } from '../../core/hub-names.js';
import type { Overview } from '../../functions/overview/overview.js';
import type { Clock } from '../../functions/ports.js';
import { awsErrorName, ownAccess } from '../aws-access.js';
import { invoker } from '../control.js';
import { EXIT, Failure } from '../failure.js';
import { pagesOf } from '../pages.js';
import type { GlobalOptions } from '../session.js';
import { overviewLines } from '../status/organization.js';
import type { Terminal } from '../terminal.js';
import { isHeard } from '../text/audience.js';

/** `status --org`. It asks the hub, and no member. */
export async function overview(options: GlobalOptions, terminal: Terminal, clock: Clock): Promise<number> {
  const access = await ownAccess(options);
  const invoke = invoker(access, OVERVIEW_FUNCTION, 'overview');
  const pages: Overview[] = [];
  try {
    for await (const page of pagesOf((nextToken) => invoke<Overview>({ action: 'status', nextToken })))
      pages.push(page);
  } catch (cause) {
    if (awsErrorName(cause) !== 'ResourceNotFoundException') throw cause;
    const advice = "Use the hub's account, and pass the first of organization.regions as --region.";
    throw new Failure(EXIT.noAccess, `No sg-guardrail hub was found in ${access.region}. ${advice}`, { cause });
  }
  const answer: Overview = {
    ...(pages[0] as Overview),
    installs: pages.flatMap(({ installs }) => installs),
    unreadable: [...new Set(pages.flatMap(({ unreadable }) => unreadable))],
    nextToken: undefined,
  };
  terminal.answer(answer, (colours) =>
    overviewLines(answer, { ...options, region: access.region }, clock.now(), colours),
  );
  const { installs, isWatching, listingError, unreadable, deadLetters } = answer;
  const isWorking =
    isWatching && !listingError && unreadable.length === 0 && deadLetters.messages === 0 && isHeard(answer);
  return isWorking && installs.length > 0 && installs.every(({ state }) => state === 'ok') ? EXIT.ok : EXIT.attention;
}
