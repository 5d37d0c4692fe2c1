import * as fs from 'node:fs';
import { join } from 'node:path';
import { writeFileDurably } from '../platform/files.ts';
import { removeFolder } from '../platform/folders.ts';
import { KeyedQueue } from '../platform/keyed-queue.ts';
import { Problem } from '../platform/problem.ts';
import { sha256Hex } from '../protocol/hashes.ts';
import { isBranchName } from '../protocol/repos.ts';
import { abandonable, type DeliveryContext, diskLimitBytes, MIB } from './context.ts';
import { folderBytes } from './folders.ts';
import { gatewayConfig, Gateway } from './gateway.ts';
import { createGitDir, linkObjects, packFiles, writeTags } from './git-dir.ts';
import { sha256Refusal } from './git-failure.ts';
import { git, GitFailure, gitText } from './git.ts';
import { copyLfsObjects, hasLfsObject, lfsDirOf, type LfsPointer } from './lfs-store.ts';
import { isPartialClone, tagsDigestOf } from './local-settings.ts';
import { admitSource } from './remote.ts';
import { freshToken } from './tokens.ts';

export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--update-shallow',
];
const LARGEST_FETCH_BYTES = 1024 * MIB;
/** A few bytes of a stranger's pack can claim an object of any size. */
const BOUNDED_MEMORY = { GIT_ALLOC_LIMIT: '768m' };
/** Waiting for the disk after each of a thousand tags would take longer than the fetch. */
const PACKS_ONLY_FLUSHED = { 'core.fsync': 'objects' };
const MOST_PACKS = 24;
const FETCHED_REF = 'refs/fetched';
const PACKS_RECORD = 'packs';

type MirrorParts = Pick<DeliveryContext, 'home' | 'signer' | 'clock' | 'config'>;

export type Source = { url: string } | { repoDir: string };

export interface Wanted {
  scope: string;
  from: Source;
  oid: string;
  /** The commit must be reachable from this branch, as the buyer will check. */
  branch?: string;
  /** The tags in its history come too. */
  withTags?: boolean;
}

const pinOf = ({ oid, branch }: Wanted) => `${oid}-${sha256Hex(branch ?? '').slice(0, 16)}`;
const nameOf = ({ scope, from }: Pick<Wanted, 'scope' | 'from'>) =>
  sha256Hex(JSON.stringify([scope, from])).slice(0, 32);
const readIfThere = (file: string) => fs.promises.readFile(file, 'latin1').catch(() => undefined);

/** A pack never changes, so any change to this means damage. */
function describePacks(mirror: string): string {
  const lines = packFiles(mirror).map((file) => {
    const { size, mtimeMs } = fs.statSync(join(mirror, file));
    return `${file} ${size} ${mtimeMs}\n`;
  });
  return lines.sort().join('');
}

async function isIntact(mirror: string): Promise<boolean> {
  try {
    return (await readIfThere(join(mirror, PACKS_RECORD))) === describePacks(mirror);
  } catch {
    return false;
  }
}

/**
 * One git directory for each repository and scope, so that a further job fetches little or nothing.
 * No mission depends on a mirror, so one that is in doubt is removed and fetched again.
 */
export class Mirrors {
  readonly dir: string;
  readonly #context: MirrorParts;
  readonly #queue = new KeyedQueue();

  constructor(context: MirrorParts) {
    this.#context = context;
    this.dir = join(context.home.gitDir, 'mirrors');
  }

  /** Gives `gitDir` the commit and its history, which then outlive the mirror. Returns the mirror's name. */
  async supply(wanted: Wanted, gitDir: string, signal: AbortSignal, used?: Set<string>) {
    const { oid, branch } = wanted;
    if (/^[0-9a-f]{64}$/.test(oid)) throw sha256Refusal();
    if (!/^[0-9a-f]{40}$/.test(oid) || (branch !== undefined && !isBranchName(branch))) {
      throw new Problem('base_invalid', 'The commit id or the branch name is not valid.');
    }
    const name = nameOf(wanted);
    await this.#inTurn(name, signal, async (mirror) => {
      if (!(await isIntact(mirror))) await removeFolder(mirror);
      if (fs.existsSync(mirror)) used?.add(name);
      const tags = await this.#obtain(mirror, wanted, signal);
      fs.utimesSync(mirror, new Date(), new Date());
      signal.throwIfAborted();
      await linkObjects(mirror, gitDir);
      if (wanted.withTags) writeTags(gitDir, tags);
    });
    return name;
  }

  /** Gives `lfsDir` the Git LFS objects that the mirror has, or that `download` can add to it. */
  supplyLfs(
    repository: Pick<Wanted, 'scope' | 'from'>,
    pointers: LfsPointer[],
    lfsDir: string,
    download: (pointers: LfsPointer[], to: string) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    return this.#inTurn(nameOf(repository), signal, async (mirror) => {
      const kept = lfsDirOf(mirror);
      const isHere = (each: LfsPointer) => hasLfsObject(kept, each) || hasLfsObject(lfsDir, each);
      const missing = pointers.filter((each) => !isHere(each));
      try {
        if (missing.length > 0) await download(missing, kept);
      } finally {
        if (!signal.aborted) await copyLfsObjects(kept, lfsDir, pointers, 'link');
      }
    });
  }

  discard(name: string): Promise<void> {
    return this.#queue.run(name, () => removeFolder(join(this.dir, name)));
  }

  /** Removes the mirrors that were used longest ago until the rest fit. */
  async prune(budgetBytes: number): Promise<void> {
    const lastUse = (name: string) =>
      fs.statSync(join(this.dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const names = fs.existsSync(this.dir) ? fs.readdirSync(this.dir) : [];
    let bytes = 0;
    for (const name of names.sort((a, b) => lastUse(b) - lastUse(a))) {
      bytes += await folderBytes(join(this.dir, name));
      if (bytes > budgetBytes) await this.discard(name);
    }
  }

  #inTurn(name: string, signal: AbortSignal, task: (mirror: string) => Promise<void>) {
    const turn = this.#queue.run(name, () => {
      signal.throwIfAborted();
      return task(join(this.dir, name));
    });
    return abandonable(turn, signal);
  }

  /** Returns the commit's tags. An operator's new tag is a reason to fetch again. */
  async #obtain(mirror: string, wanted: Wanted, signal: AbortSignal): Promise<string> {
    const record = join(mirror, `tags-${pinOf(wanted)}`);
    const version = 'repoDir' in wanted.from ? await tagsDigestOf(wanted.from.repoDir) : 'remote';
    const [, fetchedAt, known] = /^(\w+)\n(.*)$/s.exec((await readIfThere(record)) ?? '') ?? [];
    if (known !== undefined && (version ?? fetchedAt) === fetchedAt) return known;
    const isNew = !fs.existsSync(mirror);
    try {
      const tags = await this.#fill(mirror, wanted, signal);
      writeFileDurably(record, Buffer.from(`${version}\n${tags}`, 'latin1'));
      writeFileDurably(join(mirror, PACKS_RECORD), describePacks(mirror));
      return tags;
    } catch (error) {
      // A fetch that was cut short leaves half a pack or a lock.
      const isClean = error instanceof Problem && /^(remote|address|base)_/.test(error.code);
      if (isNew || !isClean) await removeFolder(mirror);
      else writeFileDurably(join(mirror, PACKS_RECORD), describePacks(mirror));
      throw error;
    }
  }

  async #fill(gitDir: string, wanted: Wanted, signal: AbortSignal): Promise<string> {
    const { oid, branch } = wanted;
    createGitDir(gitDir);
    // Git brings the tags in a history only if it has none of their names yet.
    await fs.promises.rm(join(gitDir, 'refs', 'tags'), { recursive: true, force: true });
    const refspec = `+${branch ? `refs/heads/${branch}` : oid}:${FETCHED_REF}`;
    await this.#fetch(gitDir, wanted, refspec, signal).catch((error: unknown) => {
      const said = error instanceof GitFailure ? error.stderr : '';
      if (!/find remote ref|not our ref|unadvertised object/.test(said)) throw error;
      throw new Problem(
        'base_missing',
        'The repository does not have the pinned branch or commit.',
      );
    });
    const options = { gitDir, signal };
    const common = await gitText(['merge-base', oid, FETCHED_REF], {
      ...options,
      okExits: [1, 128],
    });
    if (common !== oid) {
      const sentence = 'The pinned commit is not in the history that the repository gave.';
      throw new Problem('base_missing', sentence);
    }
    await git(['update-ref', `refs/pins/${pinOf(wanted)}`, oid], options);
    if (packFiles(gitDir).length > 2 * MOST_PACKS)
      await git(['repack', '-adkqn', '--no-write-bitmap-index'], options);
    const listing = ['for-each-ref', '--format=%(objectname) %(refname)', `--merged=${oid}`];
    return (await git([...listing, 'refs/tags'], options)).toString('latin1');
  }

  async #fetch(gitDir: string, wanted: Wanted, refspec: string, signal: AbortSignal) {
    const { from, scope } = wanted;
    const fetch = FETCH.filter((flag) => flag !== '--no-tags');
    if ('repoDir' in from) {
      if (await isPartialClone(from.repoDir)) fetch.push('--depth=1');
      const options = { gitDir, signal, config: PACKS_ONLY_FLUSHED };
      await git([...fetch, '--', from.repoDir, refspec], options);
      return;
    }
    const admit = (url: string) => admitSource(url, from.url, scope, this.#context.config());
    const gateway = new Gateway({
      remote: await admit(from.url),
      service: 'git-upload-pack',
      authorize: (remote) => freshToken(this.#context, remote),
      follow: admit,
      maxBytes: Math.min(LARGEST_FETCH_BYTES, diskLimitBytes(this.#context)),
      signal,
    });
    await gateway.onLoopback((address) =>
      git([...fetch, address.url, refspec], {
        gitDir,
        signal,
        // The signal has the job's own deadline.
        timeoutMs: Infinity,
        config: { ...PACKS_ONLY_FLUSHED, ...gatewayConfig(address) },
        env: BOUNDED_MEMORY,
      }),
    );
  }
}
