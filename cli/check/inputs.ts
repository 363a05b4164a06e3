import { resolve } from 'node:path';
import { plainText } from '../../core/alerts/plain-text.js';
import { BadInput } from '../../files/bad-input.js';
import { EXIT, Failure } from '../failure.js';
import { Allowance } from './allowance.js';
import type { Input } from './model.js';
import { type Document, documentsAt } from './read/document.js';
import { readDocument } from './read/formats.js';
import type { ReadOptions } from './read/provider-resource.js';

/** One unreadable file means no result at all, since the others alone could look clean. Throws `Failure`. */
export function readInputs(paths: string[], options: ReadOptions = {}): Input[] {
  return readEach(paths, (document, file, allowance) => readDocument(document, file, allowance, options));
}

/** Gives what `read` makes of each document in the files. */
export function readEach<Result extends Input>(
  paths: string[],
  read: (document: Document, file: string, allowance: Allowance) => Result,
): Result[] {
  const allowance = new Allowance();
  const inputs: Result[] = [];
  const problems: string[] = [];
  for (const path of new Map(paths.map((each) => [resolve(each), each])).values()) {
    const file = path === '-' ? 'stdin' : path;
    let name = file;
    try {
      for (const document of documentsAt(path)) {
        const { line } = document;
        name = line ? `${file}:${line}` : file;
        inputs.push({ ...read(document, name, allowance), origin: line ? { file, line } : undefined });
        name = file;
      }
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      problems.push(plainText(`${name} ${error.message}`));
    }
  }
  if (problems.length > 0) throw new Failure(EXIT.badInput, problems.join('\nerror: '));
  return inputs;
}
