import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { BadInput } from '../bad-input.js';

const MAX_MEGABYTES = 400;
const MAX_BYTES = MAX_MEGABYTES * 1024 * 1024;
const ZIP = Buffer.from('PK\x03\x04');

const CAUSES = new Map([
  ['ENOENT', 'does not exist. Name a plan, a template or a listing, or - for standard input.'],
  ['EISDIR', 'is a folder. Name the files in it, such as cdk.out/*.template.json.'],
  ['EACCES', 'cannot be read: permission denied.'],
  [
    'ERR_ENCODING_INVALID_ENCODED_DATA',
    "is not UTF-8 text. PowerShell's > writes UTF-16: use `| Out-File -Encoding utf8 FILE`, or save it as UTF-8.",
  ],
]);

/** The text of a file, or of standard input for `-`. */
export async function readText(path: string): Promise<string> {
  try {
    const bytes = await readBytes(path);
    if (ZIP.equals(bytes.subarray(0, ZIP.length))) {
      throw new BadInput(
        'is a binary plan, or another archive. Run `terraform show -json PLAN > plan.json` (or `tofu show`) and check that.',
      );
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new BadInput(CAUSES.get(code) ?? `cannot be read (${code}).`, { cause: error });
  }
}

async function readBytes(path: string): Promise<Buffer> {
  if (path !== '-') refuseOversize((await stat(path)).size);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 1 << 20 })) {
    size += chunk.length;
    refuseOversize(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function refuseOversize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new BadInput(`is larger than the limit of ${MAX_MEGABYTES} MB. Check it in parts.`);
}
