import type { TranscriptEntry } from '../agents/agent.ts';
import type { Redact } from '../platform/redact.ts';
import { CappedFile, readLines } from './capped-file.ts';
import type { TranscriptSlice } from '../api/views/missions.ts';

// Escaped as JSON, an entry still fits in one slice.
const TEXT_PARTS = /[^]{1,16000}/gu;
const LONGEST_TOOL_TEXT = 8000;
const TRUNCATED = {
  kind: 'note',
  text: 'The transcript was truncated: it reached its size limit.',
};

function lineOf(entry: object): Buffer {
  return Buffer.from(`${JSON.stringify(entry)}\n`);
}

/** One JSON line for each entry. A resumed mission adds to what is there. */
export class Transcript {
  readonly #file: CappedFile;
  readonly #redact: Redact;
  readonly #onWrite: () => void;

  constructor(path: string, redact: Redact, onWrite: () => void) {
    this.#file = new CappedFile(path, 'a');
    this.#redact = redact;
    this.#onWrite = onWrite;
    // A crash may have left half a line.
    if (this.#file.size > 0) this.#file.write(Buffer.from('\n'));
  }

  readonly add = (entry: TranscriptEntry): void => {
    for (const part of this.#partsOf(entry)) {
      if (this.#file.room === 0) return;
      this.#file.write(lineOf(part));
      if (this.#file.room === 0) this.#file.write(lineOf(TRUNCATED));
      this.#onWrite();
    }
  };

  close(): void {
    this.#file.close();
  }

  #partsOf(entry: TranscriptEntry): object[] {
    if (entry.kind !== 'tool') {
      const parts = this.#redact(entry.text).match(TEXT_PARTS) ?? [];
      return parts.map((text) => ({ kind: entry.kind, text }));
    }
    const short = Object.entries(entry).map(([name, text]) => [
      name,
      text && this.#redact(text).slice(0, LONGEST_TOOL_TEXT),
    ]);
    return [Object.fromEntries(short) as object];
  }
}

export async function readTranscript(path: string, offset: number): Promise<TranscriptSlice> {
  const { text, ...position } = await readLines(path, offset, false);
  const entries = text.split('\n').flatMap((line) => {
    try {
      return line ? [JSON.parse(line) as TranscriptEntry] : [];
    } catch {
      return [{ kind: 'note', text: 'An entry was cut short here.' } as const];
    }
  });
  return { entries, ...position };
}
