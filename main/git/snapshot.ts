// Runs in the seat on the host path, and in the git worker on the container path.
import { join } from 'node:path';
import { RESERVED_PATHS } from '../protocol/sentinel.ts';
import { readCheckoutPlan, type Submodule, submoduleDir } from './checkout-plan.ts';
import { type Comparison, findWrites } from './edits.ts';
import { lfsDirOf, storeLfsObject } from './lfs-store.ts';
import { type Scan, scanFolder } from './scan.ts';
import { type Listing, listTree, MODE, parentOf, type RawPath, shownPath } from './tree.ts';
import type { Leftover, Snapshot } from './workspace.ts';
import { type Edit, writeCommit } from './write-commit.ts';

export const SNAPSHOT_REF = 'refs/heads/snapshot';
/** The reference's run log. A repository's own file of that name stays as it was. */
const RUN_LOG = 'seller-run.jsonl';
const MOST_UNREADABLE_NAMED = 20;
const MOST_LEFTOVERS_NAMED = 100;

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

export function namedLeftovers(found: Scan['leftovers']): Leftover[] {
  return [...found]
    .slice(0, MOST_LEFTOVERS_NAMED)
    .map(([path, what]) => ({ path: shownPath(path), what }));
}

function isLeftToProtocol(path: RawPath): boolean {
  const [top = ''] = path.split('/', 1);
  return path === RUN_LOG || RESERVED_PATHS.some((reserved) => reserved === top);
}

function isWithin(path: RawPath, places: Set<RawPath>): boolean {
  return path !== '' && (places.has(path) || isWithin(parentOf(path), places));
}

function removals(start: Listing, scan: Scan): RawPath[] {
  const isThere = (path: RawPath) =>
    scan.files.has(path) || scan.submodules.has(path) || isWithin(path, scan.unreadable);
  return [...start]
    .filter(([path, { mode }]) => mode !== MODE.folder && !isThere(path) && !isLeftToProtocol(path))
    .map(([path]) => path);
}

async function compare(comparison: Comparison, excludes?: RawPath) {
  const { gitDir, workDir, start } = comparison;
  const scan = await scanFolder(gitDir, workDir, start, excludes);
  const files = new Map([...scan.files].filter(([path]) => !isLeftToProtocol(path)));
  return { scan, removed: removals(start, scan), written: await findWrites(comparison, files) };
}

/** Their files are another repository's, so a change to them is reported and not delivered. */
async function changedSubmodules(
  missionDir: string,
  outer: Comparison,
  scan: Scan,
  submodules: Submodule[],
): Promise<string[]> {
  const changed: string[] = [];
  for (const { path, commit, submodules: nested } of submodules) {
    const name = shownPath(path);
    const isVendored = () => [...scan.files.keys()].some((file) => file.startsWith(`${path}/`));
    if (!scan.submodules.has(path) || isVendored()) continue;
    const gitDir = submoduleDir(missionDir, commit);
    const start = await listTree(gitDir, commit);
    const inner = { ...outer, gitDir, workDir: join(outer.workDir, name), start };
    const found = await compare(inner).catch(() => undefined);
    if (!found || found.removed.length + found.written.length > 0) changed.push(name);
    const deeper = found ? await changedSubmodules(missionDir, inner, found.scan, nested) : [];
    changed.push(...deeper.map((each) => `${name}/${each}`));
  }
  return changed;
}

/** Compares the folder with the tree that was checked out, and records the difference on the base. */
export async function takeSnapshot(
  gitDir: string,
  workDir: string,
  request: SnapshotRequest,
): Promise<Snapshot> {
  const { base, carriedTree, maxBytes } = request;
  const { submodules, excludes, diskBytes = maxBytes } = readCheckoutPlan(gitDir);
  const start = await listTree(gitDir, request.start);
  const comparison = { gitDir, workDir, start, maxBytes, diskBytes };
  const { scan, written, ...found } = await compare(comparison, excludes);
  const inputs = new Set(request.inputs);
  const removed = found.removed.filter((path) => !inputs.has(path));
  for (const { lfs } of written) if (lfs) await storeLfsObject(lfsDirOf(gitDir), lfs, lfs.read());
  function* edits(): Generator<Edit> {
    for (const path of [...RESERVED_PATHS, ...removed]) yield { path, remove: true };
    for (const { path, mode, size, read } of written) yield { path, mode, size, content: read() };
  }
  const { tree } = await writeCommit(gitDir, {
    ref: SNAPSHOT_REF,
    parent: base,
    tree: carriedTree,
    message: 'Snapshot',
    edits: edits(),
  });
  const leftovers: Leftover[] = [
    ...(await changedSubmodules(gitDir, comparison, scan, submodules)).map((path) => ({
      path,
      what: 'changes inside a submodule, which is another repository',
    })),
    ...namedLeftovers(scan.leftovers),
  ];
  return {
    tree,
    unchanged: removed.length + written.length === 0,
    leftOut: [...scan.unreadable].slice(0, MOST_UNREADABLE_NAMED).map(shownPath),
    leftovers: leftovers.slice(0, MOST_LEFTOVERS_NAMED),
  };
}
