// Git LFS pointers, and the content that they stand for, kept in a git directory as git-lfs keeps it.
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { copyFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Problem } from '../platform/problem.ts';
import { differences } from './differences.ts';
import { linkObjects } from './git-dir.ts';
import { objectSizes, readObjects } from './objects.ts';
import { isRegular, type RawPath } from './tree.ts';

export const LONGEST_POINTER_BYTES = 200;
const VERSION_LINE = 'version https://git-lfs.github.com/spec/v1';

export interface LfsPointer {
  /** The SHA-256 of the content. */
  oid: string;
  size: number;
}

export function writePointer({ oid, size }: LfsPointer): Buffer {
  return Buffer.from(`${VERSION_LINE}\noid sha256:${oid}\nsize ${size}\n`);
}

/** Only in the one form that git-lfs writes, so that the same content gives the same blob again. */
export function readPointer(bytes: Buffer | undefined): LfsPointer | undefined {
  const [, oid, size] = /sha256:([0-9a-f]{64})\nsize (\d+)\n$/.exec(String(bytes)) ?? [];
  const pointer = oid ? { oid, size: Number(size) } : undefined;
  return pointer && bytes?.equals(writePointer(pointer)) ? pointer : undefined;
}

export const lfsDirOf = (gitDir: string): string => join(gitDir, 'lfs');

export function lfsFile(lfsDir: string, { oid }: Pick<LfsPointer, 'oid'>): string {
  return join(lfsDir, 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);
}

export function hasLfsObject(lfsDir: string, pointer: LfsPointer): boolean {
  return fs.statSync(lfsFile(lfsDir, pointer), { throwIfNoEntry: false })?.size === pointer.size;
}

async function writeWhole(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  fs.mkdirSync(dirname(file), { recursive: true });
  try {
    await write(draft);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Keeps the content only if it is what the pointer names. */
export function storeLfsObject(
  lfsDir: string,
  pointer: LfsPointer,
  content: AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<void> {
  async function* checked() {
    const hash = createHash('sha256');
    let size = 0;
    for await (const chunk of content) {
      size += chunk.length;
      if (size > pointer.size) break;
      hash.update(chunk);
      yield chunk;
    }
    if (size !== pointer.size || hash.digest('hex') !== pointer.oid)
      throw new Problem('lfs_mismatch', 'A Git LFS file is not what its pointer names.');
  }
  return writeWhole(lfsFile(lfsDir, pointer), (draft) =>
    pipeline(checked, fs.createWriteStream(draft, { flush: true })),
  );
}

/** Those that `from` has and `to` lacks. A hard link is only for between our own directories. */
export async function copyLfsObjects(
  from: string,
  to: string,
  pointers: Iterable<LfsPointer>,
  how: 'link' | 'copy',
): Promise<void> {
  for (const pointer of pointers) {
    if (!hasLfsObject(from, pointer) || hasLfsObject(to, pointer)) continue;
    const source = lfsFile(from, pointer);
    const copy = (draft: string) => copyFile(source, draft, fs.constants.COPYFILE_FICLONE);
    await writeWhole(lfsFile(to, pointer), (draft) =>
      how === 'link' ? fs.promises.link(source, draft).catch(() => copy(draft)) : copy(draft),
    );
  }
}

export function listLfsObjects(lfsDir: string): LfsPointer[] {
  const objects = join(lfsDir, 'objects');
  if (!fs.existsSync(objects)) return [];
  return fs
    .readdirSync(objects, { recursive: true, withFileTypes: true })
    .filter(({ name }) => /^[0-9a-f]{64}$/.test(name))
    .map(({ name: oid }) => ({ oid, size: fs.statSync(lfsFile(lfsDir, { oid })).size }));
}

/** Gives another of our git directories the objects, with the content that their pointers name. */
export async function linkWork(from: string, to: string): Promise<void> {
  await linkObjects(from, to);
  const lfsDir = lfsDirOf(from);
  await copyLfsObjects(lfsDir, lfsDirOf(to), listLfsObjects(lfsDir), 'link');
}

/** The pointers that a result adds to its base, by path. A file that was only moved is not new. */
export async function newLfsFiles(gitDir: string, base: string | undefined, rev: string) {
  const changes = await differences(gitDir, base, rev);
  const old = new Set(changes.map(({ before }) => before?.oid));
  const added = changes.flatMap(({ path, after }) =>
    after && isRegular(after.mode) && !old.has(after.oid) ? { path, oid: after.oid } : [],
  );
  const oidsOf = (files: { oid: string }[]) => files.map(({ oid }) => oid);
  const sizes = await objectSizes(gitDir, oidsOf(added));
  const small = added.filter((_file, at) => (sizes[at] ?? 0) <= LONGEST_POINTER_BYTES);
  const blobs = await readObjects(gitDir, oidsOf(small));
  const found = new Map<RawPath, LfsPointer>();
  for (const [at, { path }] of small.entries()) {
    const pointer = readPointer(blobs[at]?.bytes);
    if (pointer) found.set(path, pointer);
  }
  return found;
}
