// Runs in the seat on the host path, and in the git worker on the container path.
import { readlinkSync, type Stats } from 'node:fs';
import { Problem } from '../platform/problem.ts';
import { RESERVED_PATHS } from '../protocol/sentinel.ts';
import { pathIn } from './ignore-rules.ts';
import { blobId, readChunks, timeSlicer } from './job-files.ts';
import { type Scan, scanFolder } from './scan.ts';
import {
  isBlob,
  type Listing,
  listTree,
  MODE,
  parentOf,
  type RawPath,
  shownPath,
  type TreeEntry,
} from './tree.ts';
import type { Snapshot } from './workspace.ts';
import { type Edit, writeCommit } from './write-commit.ts';

export const SNAPSHOT_REF = 'refs/heads/snapshot';
/** The reference's run log. A repository's own file of that name stays as it was. */
const RUN_LOG = 'seller-run.jsonl';
const MOST_NAMED = 20;

export interface SnapshotRequest {
  base: string | undefined;
  /** The commit that was checked out. */
  start: string | undefined;
  /** Earlier work. Edits are made to this tree in place of the base's. */
  carriedTree?: string;
  /** Edits are made to the base, so an input that is as it came never enters (V2.22). */
  inputs: RawPath[];
  /** The most that new and changed files may hold. */
  maxBytes: number;
}

function isLeftToProtocol(path: RawPath): boolean {
  const [top = ''] = path.split('/', 1);
  return path === RUN_LOG || RESERVED_PATHS.some((reserved) => reserved === top);
}

function modeOf(stats: Stats, before: TreeEntry | undefined): string {
  // Windows has no execute bit, and checks a link out as a file.
  if (process.platform === 'win32' && before && isBlob(before.mode)) return before.mode;
  if (stats.isSymbolicLink()) return MODE.link;
  return stats.mode & 0o100 ? MODE.executable : MODE.file;
}

function isWithin(path: RawPath, places: Set<RawPath>): boolean {
  return path !== '' && (places.has(path) || isWithin(parentOf(path), places));
}

function removals(start: Listing, scan: Scan): RawPath[] {
  const isGone = ([path, { mode }]: [RawPath, TreeEntry]) =>
    mode !== MODE.folder &&
    !scan.files.has(path) &&
    !scan.submodules.has(path) &&
    !isWithin(path, scan.unreadable) &&
    !isLeftToProtocol(path);
  return [...start].filter(isGone).map(([path]) => path);
}

async function writes(workDir: string, start: Listing, scan: Scan, maxBytes: number) {
  const edits: Edit[] = [];
  const pause = timeSlicer();
  let bytes = 0;
  for (const [path, stats] of scan.files) {
    if (isLeftToProtocol(path)) continue;
    const before = start.get(path);
    const mode = modeOf(stats, before);
    const location = pathIn(workDir, path);
    const target = stats.isSymbolicLink() && readlinkSync(location, 'buffer');
    const size = target ? target.length : stats.size;
    const content = () => (target ? [target] : readChunks(location, size));
    const mayBeSame = before?.mode === mode && before.size === size;
    if (mayBeSame && (await blobId(size, content(), pause)) === before.oid) continue;
    bytes += size;
    if (bytes > maxBytes) {
      const limit = `${Math.floor(maxBytes / 2 ** 20)} MiB`;
      throw new Problem('work_too_large', `The new and changed files hold more than ${limit}.`);
    }
    edits.push({ path, mode, size, content: content() });
  }
  return edits;
}

/**
 * Compares the folder's bytes with `start`, the tree that was checked out into it, and records the
 * difference on top of the base. What the agent left alone is never rewritten.
 */
export async function takeSnapshot(
  gitDir: string,
  workDir: string,
  request: SnapshotRequest,
): Promise<Snapshot> {
  const { base, carriedTree, inputs, maxBytes } = request;
  const start = await listTree(gitDir, request.start);
  const scan = await scanFolder(gitDir, workDir, start);
  const inputPaths = new Set(inputs);
  const removed = removals(start, scan).filter((path) => !inputPaths.has(path));
  const written = await writes(workDir, start, scan, maxBytes);
  const { tree } = await writeCommit(gitDir, {
    ref: SNAPSHOT_REF,
    parent: base,
    tree: carriedTree,
    message: 'Snapshot',
    edits: [
      ...[...RESERVED_PATHS, ...removed].map((path): Edit => ({ path, remove: true })),
      ...written,
    ],
  });
  return {
    tree,
    unchanged: removed.length + written.length === 0,
    leftOut: [...scan.unreadable].slice(0, MOST_NAMED).map(shownPath),
    leftovers: [],
  };
}
