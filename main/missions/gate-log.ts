import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import { CappedFile } from './capped-file.ts';

const TAIL_BYTES = 16 * 1024;
const EXCERPT_LINES = 12;
const LONGEST_EXCERPT_LINE = 1000;

/** Long lines are dropped and never cut: half of a secret would slip past the scrubbing. */
export function lastLines(output: string): string {
  return output
    .trimEnd()
    .split('\n')
    .slice(-EXCERPT_LINES)
    .map((line) =>
      line.length > LONGEST_EXCERPT_LINE ? '[a long line]' : stripVTControlCharacters(line),
    )
    .join('\n');
}

/** The gate's output, hashed as it is saved. Past the cap, the middle is left out and says so. */
export class GateLog {
  readonly #file: CappedFile;
  readonly #hash = createHash('sha256');
  readonly #onWrite: () => void;
  #tail = Buffer.alloc(0);
  #overflow = 0;
  #partStart = 0;
  /** How many bytes it has been given. */
  position = 0;
  #sealed?: { artifactHash: string; excerpt: string };

  constructor(path: string, onWrite = () => {}) {
    this.#file = new CappedFile(path, 'w');
    this.#onWrite = onWrite;
  }

  readonly write = (chunk: Uint8Array | string): void => {
    if (this.#sealed) return;
    const bytes = Buffer.from(chunk);
    const kept = bytes.subarray(0, this.#file.room);
    this.#save(kept);
    this.#overflow += bytes.length - kept.length;
    this.position += bytes.length;
    this.#tail = Buffer.concat([this.#tail, bytes]).subarray(-TAIL_BYTES);
  };

  /** Sets what follows apart from earlier runs, which the excerpt then leaves out. */
  beginPart(heading: string): void {
    if (this.position > 0) this.write(`\n=== ${heading} ===\n`);
    this.#partStart = this.position;
  }

  /** Ends the log. It throws if the log is not all on disk, and can then be called again. */
  seal() {
    if (this.#sealed) return this.#sealed;
    const leftOut = this.#overflow - TAIL_BYTES;
    if (leftOut > 0) this.#save(Buffer.from(`\n[log truncated: ${leftOut} bytes left out]\n`));
    if (this.#overflow > 0) this.#save(this.#tail.subarray(-this.#overflow));
    this.#overflow = 0;
    this.#file.sync();
    this.close();
    this.#sealed = { artifactHash: `sha256:${this.#hash.digest('hex')}`, excerpt: this.excerpt };
    return this.#sealed;
  }

  /** The end of what has been written since a position, without colour codes. */
  tail(since = 0): string {
    const start = Math.max(0, this.#tail.length - (this.position - since));
    return stripVTControlCharacters(this.#tail.toString('utf8', start));
  }

  close(): void {
    this.#file.close();
  }

  get excerpt(): string {
    // The tail may begin in the middle of a line.
    const isCut = this.position - this.#partStart >= TAIL_BYTES;
    const tail = this.tail(this.#partStart);
    return lastLines(isCut ? tail.replace(/^.*\n?/, '') : tail);
  }

  #save(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#file.write(bytes);
    this.#hash.update(bytes);
    this.#onWrite();
  }
}
