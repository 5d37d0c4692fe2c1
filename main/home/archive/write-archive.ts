// An archive is a tar file inside age, so that standard tools can open it too.
import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { type FileHandle, open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Encrypter } from 'age-encryption';
import { Header, type HeaderData } from 'tar';
import { Problem } from '../../platform/problem.ts';
import type { Home } from '../home.ts';
import { asTypedAnywhere } from '../../api/passphrase.ts';
import { WORK_FACTOR } from '../vault/passphrase.ts';
import { streamOf } from './decrypt.ts';
import * as archive from './manifest.ts';

export const BLOCK = 512;
const CHUNK = 256 * 1024;

export const paddingAfter = (bytes: number) => (BLOCK - (bytes % BLOCK)) % BLOCK;

export interface Contents {
  home: Home;
  keyText: string;
  /** A consistent copy of the store. */
  snapshot: string;
  about: Omit<archive.Manifest, 'files'>;
}

/** Undefined if a name does not fit. */
function headerOf(data: HeaderData): Uint8Array | undefined {
  const block = new Uint8Array(BLOCK);
  const mode = data.type === 'Directory' ? 0o700 : 0o600;
  return new Header({ type: 'File', size: 0, mode, ...data }).encode(block) ? undefined : block;
}

function requiredHeader(data: HeaderData): Uint8Array {
  const header = headerOf(data);
  if (header) return header;
  throw new Problem('archive_path', `${data.path} has too long a name for an archive.`);
}

export function* textEntry(path: string, text: string): Generator<Uint8Array> {
  const bytes = Buffer.from(text);
  yield requiredHeader({ path, size: bytes.length });
  yield Buffer.concat([bytes, new Uint8Array(paddingAfter(bytes.length))]);
}

/** A running seat clears old missions at any time. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

class Packer {
  readonly files: archive.FileRecord[] = [];
  /** Missions on one repository share its packs by hard links, and so does the archive. */
  readonly #byInode = new Map<string, archive.FileRecord>();

  *text(path: string, text: string): Generator<Uint8Array> {
    const sha256 = createHash('sha256').update(text).digest('hex');
    this.#list(path, Buffer.byteLength(text), sha256);
    yield* textEntry(path, text);
  }

  async *folder(root: string, path: string): AsyncGenerator<Uint8Array> {
    const entries = await readdir(join(root, path), { withFileTypes: true }).catch(unlessGone);
    for (const entry of entries ?? []) {
      const inner = `${path}/${entry.name}`;
      // What is left out is not ours, such as a file manager's "Icon\r".
      if (!archive.isArchivable(inner)) continue;
      if (entry.isFile()) yield* this.file(inner, join(root, inner));
      if (!entry.isDirectory()) continue;
      yield requiredHeader({ path: `${inner}/`, type: 'Directory' });
      yield* this.folder(root, inner);
    }
  }

  async *file(path: string, source: string): AsyncGenerator<Uint8Array> {
    const file = await open(source, constants.O_RDONLY | constants.O_NONBLOCK).catch(unlessGone);
    if (!file) return;
    try {
      const { size, nlink, ino, mtimeNs } = await file.stat({ bigint: true });
      const inode = `${ino} ${mtimeNs}`;
      const same = this.#byInode.get(inode);
      const link = same && headerOf({ path, type: 'Link', linkpath: same.path });
      if (link) {
        this.#list(path, same.bytes, same.sha256);
        return yield link;
      }
      const record = yield* this.#bytes(path, file, Number(size));
      if (nlink > 1 && path.startsWith('git/')) this.#byInode.set(inode, record);
    } finally {
      await file.close();
    }
  }

  /** A log that is still growing is taken as far as it went when it was opened. */
  async *#bytes(path: string, file: FileHandle, size: number) {
    if (size > archive.LIMITS.fileBytes) throw archive.tooLarge(`${path} is larger`);
    yield requiredHeader({ path, size });
    const hash = createHash('sha256');
    for (let left = size; left > 0;) {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(left, CHUNK)));
      if (bytesRead === 0) {
        throw new Problem('export_outrun', `${path} shrank as it was read.`, { fix: 'Try again.' });
      }
      hash.update(buffer.subarray(0, bytesRead));
      yield buffer.subarray(0, bytesRead);
      left -= bytesRead;
    }
    yield new Uint8Array(paddingAfter(size));
    return this.#list(path, size, hash.digest('hex'));
  }

  #list(path: string, bytes: number, sha256: string): archive.FileRecord {
    const record = { path, version: archive.versionOf(path), bytes, sha256 };
    this.files.push(record);
    return record;
  }
}

export async function* tarOf({ home, keyText, snapshot, about }: Contents) {
  const packer = new Packer();
  yield* textEntry(archive.FORMAT_ENTRY, `boxseat ${archive.ARCHIVE_FORMAT}\n`);
  yield* packer.text(archive.KEY_ENTRY, keyText);
  yield* packer.file(archive.STORE_ENTRY, snapshot);
  for (const name of archive.SETTINGS_ENTRIES) yield* packer.file(name, join(home.dir, name));
  for (const folder of archive.FOLDER_ENTRIES) yield* packer.folder(home.dir, folder);
  yield* textEntry(archive.MANIFEST_ENTRY, JSON.stringify({ ...about, files: packer.files }));
  yield new Uint8Array(2 * BLOCK);
}

/** Makes a new, owner-only file, and flushes it to the disk. */
export async function writeEncrypted(
  path: string,
  plain: AsyncGenerator<Uint8Array>,
  passphrase: string,
  workFactor = WORK_FACTOR + 1,
): Promise<void> {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(asTypedAnywhere(passphrase));
  encrypter.setScryptWorkFactor(workFactor);
  const file = await open(path, 'wx', 0o600);
  try {
    for await (const chunk of await encrypter.encrypt(streamOf(plain))) {
      await file.writeFile(chunk);
    }
    await file.sync();
  } finally {
    await plain.return(undefined);
    await file.close();
  }
}
