import { readFileSync } from 'node:fs';

export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export function peakMb() {
  // On Linux, maxRSS starts from the size of the parent, which holds the whole local account.
  const kibibytes =
    process.platform === 'linux'
      ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1])
      : process.resourceUsage().maxRSS;
  return (kibibytes * 1024) / 1e6;
}
