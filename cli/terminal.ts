import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import picocolors from 'picocolors';
import type { Cut } from '../functions/control/answers.js';
import { cutLines } from './cut.js';

export type Colours = ReturnType<typeof picocolors.createColors>;
/** Lines that are coloured or plain to suit the stream that they go to. */
export type Text = (colours: Colours) => string[];

type Output = Writable & { isTTY?: boolean; columns?: number };

export interface Streams {
  stdin: Readable & { isTTY?: boolean };
  stdout: Output;
  stderr: Output;
}

const ERASE_LINE = '\r\x1b[K';

/** Answers go to standard output. Progress, questions and errors go to standard error. */
export class Terminal {
  #progress = '';

  constructor(
    private readonly streams: Streams,
    private readonly json = false,
  ) {}

  /** The command's result: the data under `--json`, and otherwise the text. */
  answer(data: object & Cut, text: Text): void {
    const { stdout, stderr } = this.streams;
    this.#write(stdout, this.json ? () => [JSON.stringify(data, null, 2)] : text);
    if (data.cut) this.#write(this.json ? stderr : stdout, ({ yellow }) => cutLines(data).map(yellow));
  }

  /** A whole file as the answer, a part at a time. */
  async document(parts: Iterable<string>): Promise<void> {
    this.#endProgress();
    await pipeline(parts, this.streams.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      // `standardStreams` reports a failed write, as it does for every other answer.
      if (error.syscall !== 'write') throw error;
    });
  }

  get answersOnScreen(): boolean {
    return Boolean(this.streams.stdout.isTTY);
  }

  note(text: string | Text): void {
    this.#write(this.streams.stderr, typeof text === 'string' ? () => [text] : text);
  }

  /** A terminal has one line, which is rewritten. A log gets a line for each new `step`, without the `detail`. */
  progress(step: string, detail = ''): void {
    const { stderr } = this.streams;
    if (isScreen(stderr)) stderr.write(ERASE_LINE + `${step} ${detail}`.slice(0, (stderr.columns || 80) - 1));
    else if (step !== this.#progress) stderr.write(`${step}\n`);
    this.#progress = step;
  }

  get canAsk(): boolean {
    return Boolean(this.streams.stdin.isTTY && this.streams.stderr.isTTY);
  }

  /** Anything but `y` or `yes` is a no, and so is the end of the input. */
  async confirm(question: string): Promise<boolean> {
    this.#endProgress();
    this.streams.stderr.write(`${question} [y/N] `);
    for await (const line of createInterface({ input: this.streams.stdin })) {
      this.streams.stdin.pause();
      return /^y(es)?$/i.test(line.trim());
    }
    this.streams.stderr.write('\n');
    return false;
  }

  #write(stream: Output, text: Text): void {
    this.#endProgress();
    const lines = text(picocolors.createColors(isScreen(stream) && !process.env.NO_COLOR));
    stream.write(lines.map((line) => `${line}\n`).join(''));
  }

  #endProgress(): void {
    if (this.#progress && isScreen(this.streams.stderr)) this.streams.stderr.write(ERASE_LINE);
    this.#progress = '';
  }
}

function isScreen(stream: Output): boolean {
  return Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
}
