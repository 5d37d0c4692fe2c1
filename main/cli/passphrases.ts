import { readSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { Problem } from '../platform/problem.ts';
import { requireStrongEnough } from '../api/passphrase.ts';

const LONGEST_BYTES = 4096;
const LINE_FEED = 10;

/** Passphrases from `--passphrase-fd`, a line each, or else typed unseen at the terminal. */
export class Passphrases {
  readonly #fd: number | undefined;
  #lastLine: string | undefined;

  constructor(fd: number | undefined) {
    this.#fd = fd;
  }

  async existing(question: string): Promise<string> {
    return this.#fd === undefined ? askUnseen(question) : this.#nextLine(this.#fd);
  }

  async chosen(question = 'Choose a passphrase: '): Promise<string> {
    const passphrase = await this.existing(question);
    requireStrongEnough(passphrase);
    if (this.#fd !== undefined || (await askUnseen('Once more: ')) === passphrase)
      return passphrase;
    throw new Problem('passphrases_differ', 'The two passphrases differ. Nothing was changed.');
  }

  /** The last line serves again when a command needs more of them than there are. */
  #nextLine(fd: number): string {
    const line = readLine(fd) || this.#lastLine;
    if (!line) throw new Problem('usage', `File descriptor ${fd} holds no passphrase.`);
    return (this.#lastLine = line);
  }
}

/** Byte by byte, so that what follows on standard input is left for the command. */
function readLine(fd: number): string {
  const bytes = Buffer.alloc(LONGEST_BYTES + 1);
  let length = 0;
  try {
    while (length < bytes.length && readSync(fd, bytes, length, 1, null) === 1) {
      if (bytes[length] === LINE_FEED) break;
      length++;
    }
  } catch (cause) {
    throw new Problem('usage', `Cannot read a passphrase from file descriptor ${fd}.`, {
      fix: `Open it in the shell, as in: ${fd}< FILE`,
      cause,
    });
  }
  if (length > LONGEST_BYTES) {
    throw new Problem('usage', `A passphrase is one line of at most ${LONGEST_BYTES} bytes.`);
  }
  return new TextDecoder().decode(bytes.subarray(0, length)).replace(/\r$/, '');
}

async function askUnseen(question: string): Promise<string> {
  if (!process.stdin.isTTY) {
    throw new Problem('usage', 'This needs a passphrase, and there is no terminal to ask at.', {
      fix: 'Pass it with --passphrase-fd.',
    });
  }
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  const closed = new AbortController();
  lines.once('close', () => closed.abort());
  process.stderr.write(question);
  try {
    return await lines.question('', { signal: closed.signal });
  } catch (cause) {
    throw new Problem('cancelled', 'No passphrase was entered.', { cause });
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}
