import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { run, scratchFolder } from './programs.js';

const WORKFLOW = 'docs/examples/deploy.yml';
const folder = scratchFolder();

it("the docs' workflow passes actionlint, which would notice a mistyped context", async () => {
  expect(await run('actionlint', [WORKFLOW])).toBe('');
  const broken = join(folder, 'broken.yml');
  writeFileSync(broken, readFileSync(WORKFLOW, 'utf8').replace('github.token', 'github.tokn'));
  await expect(run('actionlint', [broken])).rejects.toThrow('tokn');
});
