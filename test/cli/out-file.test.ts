import {
  chmodSync,
  chownSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { formatFor, writeOut } from '../../cli/out-file.js';

/** It holds real.html. */
function folderWithReport() {
  const folder = mkdtempSync(join(tmpdir(), 'out-file-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (name) => join(folder, name);
  writeFileSync(at('real.html'), 'old');
  return { at, names: () => readdirSync(folder).sort(), read: (name) => readFileSync(at(name), 'utf8') };
}

const modeOf = (path) => statSync(path).mode & 0o777;

it.each([
  ['real.html/x.html', 'is in a folder that does not exist'],
  ['real.html/deeper/x.html', 'is in a folder that does not exist'],
  ['astray.html', 'is in a folder that does not exist'],
  ['loop.html', 'cannot be written (ELOOP)'],
  [`${'x'.repeat(256)}.html`, 'cannot be written (ENAMETOOLONG)'],
])('refuses --out %s before the work begins', (name, why) => {
  const { at } = folderWithReport();
  symlinkSync('loop.html', at('loop.html'));
  symlinkSync('gone/x.html', at('astray.html'));
  expect(() => formatFor({ out: at(name) }, ['html'], {})).toThrow(
    expect.objectContaining({ exitCode: 2, message: expect.stringContaining(why) }),
  );
});

it.each(['real.html', 'not-yet.html'])('writes through links to %s, and leaves them links', async (target) => {
  const { at, read } = folderWithReport();
  mkdirSync(at('deep/er'), { recursive: true });
  symlinkSync('deep/er', at('short'));
  symlinkSync(`../../${target}`, at('deep/er/second.html'));
  symlinkSync('short/second.html', at('link.html'));
  await writeOut(at('link.html'), ['n', 'ew']);
  expect([read(target), readlinkSync(at('link.html'))]).toEqual(['new', 'short/second.html']);
});

it.each([0o600, 0o666])('keeps the mode %i, and shows the draft to no one else', async (mode) => {
  const { at, names } = folderWithReport();
  chmodSync(at('real.html'), mode);
  let draftModes = [];
  function* parts() {
    yield 'new';
    draftModes = names().flatMap((name) => (name === 'real.html' ? [] : modeOf(at(name))));
  }
  await writeOut(at('real.html'), parts());
  expect([draftModes, modeOf(at('real.html'))]).toEqual([[0o600], mode]);
});

it('gives a new file the usual mode, also under the longest name', async () => {
  const { at } = folderWithReport();
  const name = `${'x'.repeat(250)}.html`;
  await writeOut(at(name), ['new']);
  expect(modeOf(at(name))).toBe(modeOf(at('real.html')));
});

it.runIf(process.getuid?.() === 0)('keeps the owner and the group', async () => {
  const { at } = folderWithReport();
  chownSync(at('real.html'), 1234, 5678);
  await writeOut(at('real.html'), ['new']);
  expect(statSync(at('real.html'))).toMatchObject({ uid: 1234, gid: 5678, size: 3 });
});

it('leaves the old file, and no draft, if the new one breaks off', async () => {
  const { at, names, read } = folderWithReport();
  function* parts() {
    yield 'half';
    throw new Error('broke off');
  }
  await expect(writeOut(at('real.html'), parts())).rejects.toThrow('broke off');
  expect([names(), read('real.html')]).toEqual([['real.html'], 'old']);
});
