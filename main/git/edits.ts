// From the files in a job's folder to the blobs that git should store for them.
import { readlinkSync, type Stats } from 'node:fs';
import { Problem } from '../platform/problem.ts';
import {
  attributeFilesIn,
  type Conversion,
  conversionsFor,
  convertsAsText,
  isAttributesFile,
  LARGEST_TEXT_BYTES,
  type RulesFile,
} from './attributes.ts';
import { git } from './git.ts';
import { blobId, digestOf, pathIn, readChunks, readWhole, timeSlicer } from './job-files.ts';
import { type LfsPointer, LONGEST_POINTER_BYTES, readPointer, writePointer } from './lfs-store.ts';
import { isBlob, type Listing, MODE, type RawPath, type TreeEntry } from './tree.ts';

const LARGEST_RULES_BYTES = 1024 * 1024;

export interface Content {
  size: number;
  read: () => Iterable<Buffer>;
}

/** A new or changed file, as git stores it. */
export interface Write extends Content {
  path: RawPath;
  mode: string;
  /** What the blob points to. */
  lfs?: LfsPointer & Content;
}

export interface Comparison {
  gitDir: string;
  workDir: string;
  /** The tree that was checked out. */
  start: Listing;
  /** The most that new and changed files may hold. */
  maxBytes: number;
  /** The most that was checked out, and so the largest file that can be unchanged. */
  diskBytes: number;
}

function modeOf(stats: Stats, before: TreeEntry | undefined): string {
  // Windows has no execute bit, and checks a link out as a file.
  if (process.platform === 'win32' && before && isBlob(before.mode)) return before.mode;
  if (stats.isSymbolicLink()) return MODE.link;
  return stats.mode & 0o100 ? MODE.executable : MODE.file;
}

const fixed = (bytes: Buffer): Content => ({ size: bytes.length, read: () => [bytes] });
const latin1 = ({ read }: Content) => Buffer.concat([...read()]).toString('latin1');

/**
 * The folder's attributes, over the line endings that the start asked for: a file that was checked
 * out with CRLF does not change because its rule was deleted.
 */
async function attributeFiles({ gitDir, workDir, start }: Comparison, files: Map<RawPath, Stats>) {
  const earlier = (await attributeFilesIn(gitDir, start)).map(([path, lines]): RulesFile => {
    return [path, Buffer.from(lines.toString('latin1').replaceAll('filter=lfs', ''), 'latin1')];
  });
  const now = [...files]
    .filter(([path, stats]) => isAttributesFile(path) && stats.isFile())
    .filter(([, { size }]) => size <= LARGEST_RULES_BYTES)
    .slice(0, 1000)
    .map(([path, { size }]): RulesFile => [path, readWhole(pathIn(workDir, path), size)]);
  return [...earlier, ...now];
}

/** A file that git stores with a CR in it keeps its line endings, so one edit stays one edit. */
async function withLf(
  { gitDir, start }: Comparison,
  file: Write,
  conversion: Conversion,
): Promise<Write> {
  const text = file.size <= 2 * LARGEST_TEXT_BYTES ? latin1(file) : '';
  if (!text.includes('\r\n') || !convertsAsText(conversion, text)) return file;
  const normalized = (crlf: string) => Buffer.from(crlf.replaceAll('\r\n', '\n'), 'latin1');
  const bytes = normalized(text);
  const before = start.get(file.path);
  if (before && isBlob(before.mode) && (await blobId(fixed(bytes))) !== before.oid) {
    const limit = { maxBytes: LARGEST_TEXT_BYTES, truncate: true };
    if ((await git(['cat-file', 'blob', before.oid], { gitDir, ...limit })).includes('\r'))
      return file;
  }
  return { ...file, size: bytes.length, read: () => [normalized(latin1(file))] };
}

async function asPointer(file: Write): Promise<Write> {
  const { size, read } = file;
  const isPointer = size <= LONGEST_POINTER_BYTES && readPointer(Buffer.concat([...read()]));
  if (size === 0 || isPointer) return file;
  const pointer = { oid: await digestOf('sha256', read()), size };
  return { ...file, ...fixed(writePointer(pointer)), lfs: { ...pointer, read } };
}

/** What differs from the start. What the agent left alone is never among it. */
export async function findWrites(
  comparison: Comparison,
  files: Map<RawPath, Stats>,
): Promise<Write[]> {
  const { gitDir, workDir, start, maxBytes, diskBytes } = comparison;
  const pause = timeSlicer();
  const isAsBefore = async (file: Write) => {
    await pause();
    const before = start.get(file.path);
    const mayBeSame = before?.mode === file.mode && before.size === file.size;
    return mayBeSame && (await blobId(file)) === before.oid;
  };
  const tooLarge = () => {
    const limit = `${Math.floor(maxBytes / 2 ** 20)} MiB`;
    return new Problem('work_too_large', `The new and changed files hold more than ${limit}.`);
  };

  const differing: Write[] = [];
  for (const [path, stats] of files) {
    const location = pathIn(workDir, path);
    const content = stats.isSymbolicLink()
      ? fixed(readlinkSync(location, 'buffer'))
      : { size: stats.size, read: () => readChunks(location, stats.size) };
    const file = { path, mode: modeOf(stats, start.get(path)), ...content };
    if (!(await isAsBefore(file))) differing.push(file);
  }
  const paths = differing.filter(({ mode }) => mode !== MODE.link).map(({ path }) => path);
  const rules = paths.length > 0 ? await attributeFiles(comparison, files) : [];
  const conversions = await conversionsFor(gitDir, rules, paths);

  const writes: Write[] = [];
  let bytes = 0;
  for (const file of differing) {
    if (file.size > diskBytes) throw tooLarge();
    const conversion = conversions.get(file.path);
    let stored = file;
    if (conversion?.isLfs) stored = await asPointer(file);
    else if (conversion?.text) stored = await withLf(comparison, file, conversion);
    if (stored !== file && (await isAsBefore(stored))) continue;
    bytes += file.size;
    if (bytes > maxBytes) throw tooLarge();
    writes.push(stored);
  }
  return writes;
}
