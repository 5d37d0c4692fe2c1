// What a tree only points to: submodules and Git LFS files. Many jobs do not need them, so one that
// cannot be had is reported before the work, and does not stop it.
import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Problem, type Reason } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import { count } from '../platform/text.ts';
import { convertedFiles } from './attributes.ts';
import { type Submodule, submoduleDir } from './checkout-plan.ts';
import { type DeliveryContext, isPassing } from './context.ts';
import { createGitDir, packBytes } from './git-dir.ts';
import { LfsRemote } from './lfs-remote.ts';
import { hasLfsObject, lfsDirOf, lfsFile, type LfsPointer, storeLfsObject } from './lfs-store.ts';
import { localLfsDir, originUrlOf } from './local-settings.ts';
import type { Mirrors, Source } from './mirrors.ts';
import { admitSource } from './remote.ts';
import { declaredSubmodules, readConfigBlob, resolveSubmoduleUrl } from './submodule-urls.ts';
import {
  type Listing,
  listTree,
  MODE,
  namePaths,
  type RawPath,
  shownPath,
  totalsOf,
} from './tree.ts';

const MOST_SUBMODULES = 200;
const MOST_LEVELS = 5;
const TRIES = 3;

export interface FetchParts {
  context: Pick<DeliveryContext, 'signer' | 'clock' | 'config'>;
  mirrors: Mirrors;
  /** Gets the name of each mirror that is read. */
  used?: Set<string>;
  /** The most that the job's files may hold. */
  maxBytes: number;
  signal: AbortSignal;
}

interface Repository {
  gitDir: string;
  listing: Listing;
  from: Source;
  /** Its path in the work folder, with a slash at the end. Empty for the base. */
  prefix: RawPath;
  level: number;
}

const noRoom = () => new Problem('tree_too_large', 'There is no room within disk_mb.');
const sizeOf = (pointers: LfsPointer[]) => pointers.reduce((sum, { size }) => sum + size, 0);

export class LinkedContent {
  readonly notices: Reason[] = [];
  /** Whether the base gives any path to Git LFS. */
  usesLfs = false;
  readonly #parts: FetchParts;
  readonly #missionDir: string;
  readonly #scope: string;
  #bytesLeft: number;
  #submodulesLeft = MOST_SUBMODULES;

  constructor(parts: FetchParts, missionDir: string, scope: string) {
    this.#parts = parts;
    this.#missionDir = missionDir;
    this.#scope = scope;
    this.#bytesLeft = parts.maxBytes;
  }

  /** Brings them into the mission's git directory, and returns the submodules that it got. */
  fetch(listing: Listing, from: Source): Promise<Submodule[]> {
    this.#bytesLeft -= totalsOf(listing).bytes;
    return this.#fetchFor({ gitDir: this.#missionDir, listing, from, prefix: '', level: 0 });
  }

  async #fetchFor(repository: Repository): Promise<Submodule[]> {
    const { gitDir, listing, prefix } = repository;
    await this.#fetchLfs(repository);
    const submodules: Submodule[] = [];
    for (const [path, url] of await declaredSubmodules(gitDir, listing)) {
      const entry = listing.get(path);
      if (entry?.mode !== MODE.submodule || this.#submodulesLeft < 0) continue;
      const failure = await this.#attempt(async () => {
        submodules.push(await this.#fetchSubmodule(repository, path, entry.oid, url));
      });
      if (!failure) continue;
      this.notices.push({
        code: 'submodule_missing',
        sentence: `The submodule ${namePaths([prefix + path])} is empty. ${failure}`,
        ...('repoDir' in repository.from && {
          fix: 'Run git submodule update --init --recursive.',
        }),
      });
    }
    return submodules;
  }

  async #fetchSubmodule(parent: Repository, path: RawPath, commit: string, url: string) {
    const { mirrors, used, signal } = this.#parts;
    if (--this.#submodulesLeft < 0 || parent.level === MOST_LEVELS) {
      const most = `${MOST_SUBMODULES} submodules, ${MOST_LEVELS} deep`;
      throw new Problem('tree_too_large', `A job gets at most ${most}.`);
    }
    if (this.#bytesLeft <= 0) throw noRoom();
    const from = await sourceOf(parent.from, path, url);
    const gitDir = submoduleDir(this.#missionDir, commit);
    createGitDir(gitDir);
    const wanted = { scope: this.#scope, from, oid: commit, withTags: true };
    await mirrors.supply(wanted, gitDir, signal, used);
    // Its history lies on this disk from now on, even if its tree is refused.
    const historyBytes = packBytes(gitDir);
    this.#bytesLeft -= historyBytes;
    const listing = await listTree(gitDir, commit);
    const treeBytes = Math.max(totalsOf(listing).bytes, listing.size * 4096);
    this.#bytesLeft -= Math.max(treeBytes - historyBytes, 0);
    if (this.#bytesLeft < 0) throw noRoom();
    const inner = { gitDir, listing, from, prefix: `${parent.prefix}${path}/` };
    return {
      path,
      commit,
      submodules: await this.#fetchFor({ ...inner, level: parent.level + 1 }),
    };
  }

  async #fetchLfs(repository: Repository): Promise<void> {
    const { gitDir, listing, from, prefix, level } = repository;
    const { mirrors, signal } = this.#parts;
    const { usesLfs, lfs } = await convertedFiles(gitDir, listing);
    if (level === 0) this.usesLfs = usesLfs;
    if (lfs.size === 0) return;
    const lfsDir = lfsDirOf(this.#missionDir);
    const bytes = sizeOf([...lfs.values()]);
    const pointers = [...new Map([...lfs.values()].map((each) => [each.oid, each])).values()];
    const failure = await this.#attempt(async () => {
      if (bytes > this.#bytesLeft) throw noRoom();
      const download = (wanted: LfsPointer[], to: string) => this.#download(repository, wanted, to);
      await mirrors.supplyLfs({ scope: this.#scope, from }, pointers, lfsDir, download, signal);
    });
    const missing = [...lfs].filter(([, pointer]) => !hasLfsObject(lfsDir, pointer));
    // What came before a failure is kept, and so it counts.
    this.#bytesLeft -= sizeOf([...lfs.values()].filter((each) => hasLfsObject(lfsDir, each)));
    if (missing.length === 0) return;
    const names = namePaths(
      missing.map(([path]) => prefix + path),
      3,
    );
    const why = failure ?? 'The repository lacks the content.';
    this.notices.push({
      code: 'lfs_missing',
      sentence: `The work folder has only the pointer of ${count(missing.length, 'Git LFS file')}: ${names}. ${why}`,
      ...('repoDir' in from && { fix: 'Run git lfs fetch.' }),
    });
  }

  async #download({ gitDir, listing, from }: Repository, pointers: LfsPointer[], to: string) {
    const { context, signal } = this.#parts;
    if ('repoDir' in from) {
      const local = await localLfsDir(from.repoDir);
      for (const pointer of pointers.filter((each) => hasLfsObject(local, each)))
        await storeLfsObject(to, pointer, createReadStream(lfsFile(local, pointer), { signal }));
      return;
    }
    const endpoint = (await readConfigBlob(gitDir, listing, '.lfsconfig')).get('lfs.url');
    const remote = await admitSource(endpoint ?? from.url, from.url, this.#scope, context.config());
    await new LfsRemote(context, { remote, endpoint }, signal).download(pointers, to);
  }

  /** Returns why it failed, if the fault is the other repository's. */
  async #attempt(action: () => Promise<void>): Promise<string | undefined> {
    const { context, signal } = this.#parts;
    const shouldRetry = (error: unknown, failures: number) => isPassing(error) && failures < TRIES;
    try {
      await retry(action, { clock: context.clock, signal, shouldRetry });
      return undefined;
    } catch (error) {
      if (signal.aborted || !(error instanceof Problem) || error.code === 'disk_full') throw error;
      return messageOf(error);
    }
  }
}

/** A submodule that the operator has checked out comes from there, so that private ones work. */
async function sourceOf(parent: Source, path: RawPath, url: string): Promise<Source> {
  if ('url' in parent) return { url: resolveSubmoduleUrl(url, parent.url) };
  const repoDir = join(parent.repoDir, shownPath(path));
  if (existsSync(join(repoDir, '.git'))) return { repoDir };
  return { url: resolveSubmoduleUrl(url, await originUrlOf(parent.repoDir)) };
}
