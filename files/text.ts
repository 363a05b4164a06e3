import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { BadInput } from './bad-input.js';
import { mostBytes, type SizeLimit, tooLarge } from './limits.js';

export const STANDARD_INPUT = 0;

const CAUSES = new Map([
  ['ENOENT', 'does not exist. Check the path.'],
  ['EISDIR', 'is a folder. Name a file in it.'],
  ['EACCES', 'cannot be read: permission denied.'],
]);

export function readText(path: string, limits: SizeLimit): string {
  return decodeText(readBytes(path, limits));
}

/** Without its BOM. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    const advice = "Save it as UTF-8. PowerShell's > writes UTF-16: use `| Out-File -Encoding utf8 FILE`.";
    throw new BadInput(`is not UTF-8 text. ${advice}`, { cause });
  }
}

/** Counts while it reads, because a pipe or a device has no size and may have no end. */
export function readBytes(source: string | typeof STANDARD_INPUT, limits: SizeLimit): Buffer {
  let descriptor: number = STANDARD_INPUT;
  try {
    if (source !== STANDARD_INPUT) descriptor = openSync(source, 'r');
    const most = mostBytes(limits);
    // A buffer as large as the limit starts a garbage collection, which thousands of small files cannot afford.
    let bytes = Buffer.allocUnsafe(Math.min(fstatSync(descriptor).size, most) + 1);
    for (let size = 0; size <= most; ) {
      if (size === bytes.length) bytes = withRoom(bytes, most + 1);
      const count = readSome(descriptor, bytes.subarray(size));
      if (count === 0) return bytes.subarray(0, size);
      size += count;
    }
    throw tooLarge(limits);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === undefined) throw cause;
    throw new BadInput(CAUSES.get(code) ?? `cannot be read (${code}).`, { cause });
  } finally {
    if (descriptor !== STANDARD_INPUT) closeSync(descriptor);
  }
}

/** The system gives memory only to the part that is filled. */
function withRoom(bytes: Buffer, size: number): Buffer<ArrayBuffer> {
  const larger = Buffer.allocUnsafe(size);
  bytes.copy(larger);
  return larger;
}

function readSome(descriptor: number, into: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, into);
    } catch (error) {
      // Standard input may be non-blocking, and its writer slower than we are.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
