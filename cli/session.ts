import { PROGRAM } from '../core/alerts/commands.js';
import { plainText } from '../core/alerts/plain-text.js';
import type { Clock } from '../functions/ports.js';
import { awsAccess } from './account-access.js';
import type { AwsAccess } from './aws-access.js';
import { type Control, controlOf } from './control.js';
import { findInstall, type Install } from './install.js';
import type { Terminal } from './terminal.js';
import { flagsText } from './text/commands.js';

export interface GlobalOptions {
  profile?: string;
  region?: string;
  account?: string;
  stack?: string;
  json?: boolean;
}

/** What a command needs to work on one install. */
export interface Session {
  terminal: Terminal;
  clock: Clock;
  access: AwsAccess;
  install: Install;
  control: Control;
  /** A command to copy, which reaches the same install as this one. */
  commandLine(words: string): string;
  /** The same for a line from the control function, which knows its region but not the user's profile, account or stack. */
  forThisInstall(line: string): string;
}

export async function openSession(options: GlobalOptions, terminal: Terminal, clock: Clock): Promise<Session> {
  const access = await awsAccess(options, true);
  const install = await findInstall(access, options.stack);
  const { profile, account, region, stack } = options;
  return {
    terminal,
    clock,
    access,
    install,
    control: controlOf(access, install, terminal),
    commandLine: (words) => `${PROGRAM} ${words}${flagsText({ profile, account, region, stack })}`,
    forThisInstall: (line) => `${plainText(line)}${flagsText({ profile, account, stack })}`,
  };
}

/** `account 111122223333, eu-west-1` */
export function whereText({ install, access }: Session): string {
  return `account ${install.account}, ${access.region}`;
}
