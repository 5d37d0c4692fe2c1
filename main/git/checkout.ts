// Runs in the seat on the host path, and in the git worker on the container path.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createAgentRepo, giveHistory, refreshIndex } from './agent-repo.ts';
import { convertedFiles, convertsAsText, LARGEST_TEXT_BYTES } from './attributes.ts';
import { readCheckoutPlan, type Submodule, submoduleDir } from './checkout-plan.ts';
import { git } from './git.ts';
import { lstatWithin, pathIn, timeSlicer } from './job-files.ts';
import { copyLfsObjects, hasLfsObject, lfsDirOf, lfsFile } from './lfs-store.ts';
import { type Listing, listTree, type RawPath, shownPath } from './tree.ts';

export interface CheckoutSpec {
  workDir: string;
  start: string | undefined;
  /** A quarter of it may go to the history in the agent's repository. */
  roomBytes: number;
}

/** Writes a tree as a clone would have it: with its line endings, Git LFS files and submodules. */
class Checkout {
  readonly #missionDir: string;
  readonly #signal: AbortSignal | undefined;
  /** Absent when the folder gets no repository. */
  #historyBytes: number | undefined;
  #lfsBytes: number;

  constructor(missionDir: string, historyBytes?: number, signal?: AbortSignal) {
    this.#missionDir = missionDir;
    this.#historyBytes = historyBytes;
    this.#lfsBytes = readCheckoutPlan(missionDir).diskBytes ?? 0;
    this.#signal = signal;
  }

  async write(gitDir: string, rev: string, dir: string, submodules: Submodule[]): Promise<void> {
    const listing = await listTree(gitDir, rev);
    if (this.#historyBytes !== undefined)
      this.#historyBytes = await giveHistory(gitDir, join(dir, '.git'), rev, this.#historyBytes);
    await this.#writeBlobs(gitDir, rev, dir);
    const converted = await this.#convert(gitDir, listing, dir);
    if (this.#historyBytes !== undefined && converted.length > 0)
      await refreshIndex(dir, listing, converted);
    for (const { path, commit, submodules: nested } of submodules) {
      if (listing.get(path)?.oid !== commit || !lstatWithin(dir, '', path)?.isDirectory()) continue;
      const folder = join(dir, shownPath(path));
      if (fs.readdirSync(folder).length > 0) continue;
      if (this.#historyBytes !== undefined) createAgentRepo(folder);
      await this.write(submoduleDir(this.#missionDir, commit), commit, folder, nested);
    }
  }

  async #writeBlobs(gitDir: string, rev: string, dir: string): Promise<void> {
    const keepsIndex = this.#historyBytes !== undefined;
    const index = keepsIndex ? join(dir, '.git', 'index') : join(gitDir, `index-${randomUUID()}`);
    fs.mkdirSync(dir, { recursive: true });
    try {
      await git(['read-tree', '--reset', '-u', '--end-of-options', rev], {
        gitDir,
        cwd: dir,
        env: { GIT_INDEX_FILE: index, GIT_WORK_TREE: dir },
        config: { 'checkout.workers': '0', 'core.symlinks': String(process.platform !== 'win32') },
        signal: this.#signal,
      });
    } finally {
      if (!keepsIndex) fs.rmSync(index, { force: true });
    }
  }

  /** Returns the paths that it rewrote. */
  async #convert(gitDir: string, listing: Listing, dir: string): Promise<RawPath[]> {
    const { lfs, crlf } = await convertedFiles(gitDir, listing);
    const lfsDir = lfsDirOf(this.#missionDir);
    const rewritten: RawPath[] = [];
    const pause = timeSlicer();
    for (const [path, conversion] of crlf) {
      const stats = lstatWithin(dir, '', path);
      if (!stats?.isFile() || stats.size > LARGEST_TEXT_BYTES) continue;
      const text = fs.readFileSync(pathIn(dir, path), 'latin1');
      // With a CR already in it, the way back could not give the same bytes.
      if (text.includes('\r') || !convertsAsText(conversion, text)) continue;
      fs.writeFileSync(pathIn(dir, path), text.replaceAll('\n', '\r\n'), 'latin1');
      rewritten.push(path);
      await pause();
    }
    for (const [path, pointer] of lfs) {
      this.#signal?.throwIfAborted();
      const stats = lstatWithin(dir, '', path);
      if (!stats?.isFile() || !hasLfsObject(lfsDir, pointer) || pointer.size > this.#lfsBytes)
        continue;
      this.#lfsBytes -= pointer.size;
      const file = pathIn(dir, path);
      await copyFile(lfsFile(lfsDir, pointer), file, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(file, stats.mode);
      // Git distrusts its index for a file as new as the index, and would need git-lfs to look.
      fs.utimesSync(file, stats.atime, new Date(stats.mtimeMs - 2000));
      rewritten.push(path);
      // With a copy of its own, the agent's git can undo an edit.
      if (this.#historyBytes === undefined || pointer.size > this.#historyBytes) continue;
      this.#historyBytes -= pointer.size;
      await copyLfsObjects(lfsDir, lfsDirOf(join(dir, '.git')), [pointer], 'copy');
    }
    return rewritten;
  }
}

/** The files alone, into an empty folder. */
export function checkOut(gitDir: string, rev: string, dir: string): Promise<void> {
  return new Checkout(gitDir).write(gitDir, rev, dir, readCheckoutPlan(gitDir).submodules);
}

/** The files, and a repository for the agent's own use. */
export async function fillWorkFolder(
  gitDir: string,
  { workDir, start, roomBytes }: CheckoutSpec,
  signal?: AbortSignal,
): Promise<void> {
  const { submodules, excludes } = readCheckoutPlan(gitDir);
  createAgentRepo(workDir, excludes);
  if (start)
    await new Checkout(gitDir, roomBytes / 4, signal).write(gitDir, start, workDir, submodules);
}
