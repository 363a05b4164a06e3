import { gunzipSync } from 'node:zlib';
import { BadInput } from './bad-input.js';
import { mostBytes, type SizeLimit, tooLarge } from './limits.js';

const GZIP = Buffer.from([0x1f, 0x8b]);
/** Most log files fit in one. With zlib's default of 16 KB, unpacking takes nearly twice as long. */
const CHUNK_BYTES = 512 * 1024;

/** Bytes that are not gzipped come back as they are. Throws `BadInput`. */
export function unzipped(bytes: Buffer, limits: SizeLimit): Buffer {
  if (!GZIP.equals(bytes.subarray(0, GZIP.length))) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: mostBytes(limits), chunkSize: CHUNK_BYTES });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limits, ' once it is unpacked');
    const fault = code === 'Z_BUF_ERROR' ? 'cut short' : 'damaged';
    throw new BadInput(`is a gzip file that is ${fault}. Download it again.`, { cause });
  }
}
