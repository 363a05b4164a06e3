import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Playwright's own flags already turn off the browser's background traffic. */
export function startChromium() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error('chromium is not on PATH. Run `source .ci/tools.sh` first.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
