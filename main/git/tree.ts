import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { git } from './git.ts';

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
export const MODE = {
  file: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
  folder: '040000',
} as const;
export const MOST_ENTRIES = 250_000;
/** Leaves room, within the system's 4,096 bytes, for the folder that it is checked out into. */
export const LONGEST_PATH_BYTES = 3072;
const LARGEST_LISTING_BYTES = 48 * 1024 * 1024;

/** A path with one character for each byte, since names need not be UTF-8. */
export type RawPath = string;

export interface TreeEntry {
  mode: string;
  oid: string;
  /** Zero for a folder or a submodule. */
  size: number;
}

/** Every entry at every depth, folders included. */
export type Listing = Map<RawPath, TreeEntry>;

export const bytesOf = (path: RawPath): Buffer => Buffer.from(path, 'latin1');
export const rawPath = (path: string): RawPath => Buffer.from(path).toString('latin1');
export const shownPath = (path: RawPath): string => bytesOf(path).toString();
export const parentOf = (path: RawPath): RawPath =>
  path.slice(0, Math.max(path.lastIndexOf('/'), 0));
export const nameOf = (path: RawPath): RawPath => path.slice(path.lastIndexOf('/') + 1);

/** The first few, quoted, for a sentence. */
export function namePaths(paths: RawPath[], most = 10): string {
  const names = paths.slice(0, most).map((path) => JSON.stringify(oneLine(shownPath(path), 200)));
  return names.join(', ') + (paths.length > most ? ` and ${paths.length - most} more` : '');
}

export const isRegular = (mode: string): boolean => mode === MODE.file || mode === MODE.executable;
export const isBlob = (mode: string): boolean => isRegular(mode) || mode === MODE.link;

/** `.git`, in every spelling that Linux, macOS or Windows would take for it. */
export function isGitName(name: RawPath): boolean {
  if (!/[gG]/.test(name)) return false;
  const visible = shownPath(name).replace(/\p{Cf}/gu, '');
  return /(^|\\)(\.git|git~1)[. ]*($|[:\\])/i.test(visible);
}

const tooLarge = (sentence: string) => new Problem('tree_too_large', sentence);

function checkEntry(listing: Listing, path: RawPath): void {
  const parent = parentOf(path);
  const name = nameOf(path);
  const isOrphan = name !== path && listing.get(parent)?.mode !== MODE.folder;
  if (['', '.', '..'].includes(name) || isGitName(name) || isOrphan || listing.has(path)) {
    throw new Problem('unsafe_tree', 'The repository holds a path that is unsafe to check out.');
  }
  if (path.length > LONGEST_PATH_BYTES)
    throw tooLarge('The repository holds a path that is too long.');
  if (listing.size >= MOST_ENTRIES) {
    throw tooLarge(`The repository holds more than ${MOST_ENTRIES} files and folders.`);
  }
}

/** Refuses a tree that would write outside its folder or into `.git`, or that unfolds without end. */
export async function listTree(gitDir: string, rev: string | undefined): Promise<Listing> {
  const listing: Listing = new Map();
  if (!rev) return listing;
  const output = await git(['ls-tree', '-r', '-t', '-l', '-z', '--end-of-options', rev], {
    gitDir,
    maxBytes: LARGEST_LISTING_BYTES,
    truncate: true,
    timeoutMs: 120_000,
  });
  if (output.length === LARGEST_LISTING_BYTES) {
    throw tooLarge('The repository holds too many paths to check out.');
  }
  for (const line of output.toString('latin1').split('\0').slice(0, -1)) {
    const [, mode, oid, size, path] = /^(\d+) \w+ (\w+) +(\d+|-)\t(.*)$/s.exec(line) ?? [];
    if (!mode || !oid || path === undefined) {
      throw new Problem('unsafe_tree', 'The repository lacks a file that its tree names.');
    }
    checkEntry(listing, path);
    listing.set(path, { mode, oid, size: Number(size) || 0 });
  }
  return listing;
}

export function totalsOf(listing: Listing): { files: number; bytes: number } {
  const blobs = [...listing.values()].filter(({ mode }) => isBlob(mode));
  return { files: blobs.length, bytes: blobs.reduce((sum, { size }) => sum + size, 0) };
}
