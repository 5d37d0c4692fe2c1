import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { buffer as collect } from 'node:stream/consumers';
import { ReadableStream as WebStream } from 'node:stream/web';
import { Decrypter } from 'age-encryption';
import { messageOf, Problem } from '../../platform/problem.ts';
import { asTypedAnywhere } from '../../api/passphrase.ts';
import { damaged, LIMITS, tooLarge } from './manifest.ts';

const CHUNK = 256 * 1024;
// All of it, so that the library never reads an endless header. Its scrypt blocks this process,
// and a work factor above 20 would take more than 1 GiB.
const AGE_HEADER = /^age-encryption\.org\/v1\n-> scrypt \S{22} (?:1?\d|20)\n\S{43}\n--- \S{43}\n/;
const CUT_OR_CHANGED = 'it was cut short or changed';

export function streamOf(chunks: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  return WebStream.from(chunks) as ReadableStream<Uint8Array>;
}

/** Authenticated bytes, handed out in the amounts that a reader asks for. */
export class PlainBytes {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #rest: Uint8Array = new Uint8Array();
  /** The encryption, and not what is inside it, was at fault. */
  hasFailed = false;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  async *take(bytes: number): AsyncGenerator<Uint8Array> {
    while (bytes > 0) {
      if (!(await this.#hasMore())) throw damaged('it ends too early');
      const piece = this.#rest.subarray(0, bytes);
      this.#rest = this.#rest.subarray(piece.length);
      bytes -= piece.length;
      yield piece;
    }
  }

  exactly(bytes: number): Promise<Buffer> {
    return collect(this.take(bytes));
  }

  /** Only the last chunk proves that nothing was cut off or added. */
  async requireOnlyZerosLeft(): Promise<void> {
    for (; await this.#hasMore(); this.#rest = new Uint8Array()) {
      if (this.#rest.some(Boolean)) throw damaged('something follows its manifest');
    }
  }

  async #hasMore(): Promise<boolean> {
    while (this.#rest.length === 0) {
      const next = await this.#chunks.next().catch((error: unknown) => {
        this.hasFailed = true;
        throw error instanceof Problem ? error : damaged(CUT_OR_CHANGED);
      });
      if (next.done) return false;
      this.#rest = next.value;
    }
    return true;
  }
}

/** Asks for the passphrase only of a file that could be an archive. Closes it on every way out. */
export async function withDecrypted<T>(
  path: string,
  passphrase: () => Promise<string>,
  read: (plain: PlainBytes) => Promise<T>,
): Promise<T> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(cannotRead(path));
  try {
    await requireAgeFile(file, path);
    const decrypter = new Decrypter();
    decrypter.addPassphrase(asTypedAnywhere(await passphrase()));
    const encrypted = streamOf(chunksOf(file, path));
    const plain = await decrypter.decrypt(encrypted).catch((error: unknown) => {
      if (error instanceof Problem) throw error;
      if (!messageOf(error).startsWith('no identity matched')) throw damaged(CUT_OR_CHANGED);
      throw new Problem('wrong_passphrase', 'That passphrase does not open the archive.', {
        fix: 'Use the one that was given at the export. If it is right, the archive is damaged.',
      });
    });
    return await read(new PlainBytes(plain));
  } finally {
    await file.close();
  }
}

async function requireAgeFile(file: FileHandle, path: string): Promise<void> {
  const stats = await file.stat();
  if (stats.size > LIMITS.archiveBytes) throw tooLarge(`${path} is larger`);
  const start = Buffer.alloc(256);
  if (stats.isFile()) await file.read(start, 0, start.length, 0).catch(cannotRead(path));
  if (AGE_HEADER.test(start.toString('latin1'))) return;
  throw new Problem(
    'not_an_archive',
    `${path} is not a Boxseat archive, or its start is damaged.`,
    {
      fix: 'Name a file made by "boxseat export" or "boxseat move", or a maxplayer home folder.',
    },
  );
}

async function* chunksOf(file: FileHandle, path: string): AsyncGenerator<Uint8Array> {
  for (let position = 0; ;) {
    const buffer = new Uint8Array(CHUNK);
    const { bytesRead } = await file.read(buffer, 0, CHUNK, position).catch(cannotRead(path));
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

function cannotRead(path: string) {
  return (cause: NodeJS.ErrnoException): never => {
    const sentence =
      cause.code === 'ENOENT' ? `There is no ${path}.` : `Cannot read ${path} (${cause.code}).`;
    throw new Problem('source_unreadable', sentence, { cause });
  };
}
