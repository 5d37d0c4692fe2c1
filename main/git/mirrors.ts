import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from '../platform/folders.ts';
import { KeyedQueue } from '../platform/keyed-queue.ts';
import { Problem } from '../platform/problem.ts';
import { sha256Hex } from '../protocol/hashes.ts';
import { isBranchName } from '../protocol/repos.ts';
import { abandonable, type DeliveryContext, diskLimitBytes, MIB } from './context.ts';
import { folderBytes } from './folders.ts';
import { gatewayConfig, Gateway } from './gateway.ts';
import { createGitDir, linkObjects, packFiles } from './git-dir.ts';
import { git, GitFailure, gitText } from './git.ts';
import { admitRemote, refuseOthersJobRepo, type Remote } from './remote.ts';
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
const MOST_PACKS = 24;
const FETCHED_REF = 'refs/fetched';

export interface Wanted {
  scope: string;
  from: { url: string } | { repoDir: string };
  oid: string;
  /** The commit must be reachable from this branch, as the buyer will check. */
  branch?: string;
}

const pinOf = ({ oid, branch }: Wanted) =>
  `refs/pins/${oid}-${sha256Hex(branch ?? '').slice(0, 16)}`;

/** One git directory for each repository and scope, so that a further job fetches little or nothing. */
export class Mirrors {
  readonly dir: string;
  readonly #context: DeliveryContext;
  readonly #queue = new KeyedQueue();

  constructor(context: DeliveryContext) {
    this.#context = context;
    this.dir = join(context.home.gitDir, 'mirrors');
  }

  /** Gives `gitDir` the commit and its history, which then outlive the mirror. Returns the mirror's name. */
  async supply(wanted: Wanted, gitDir: string, signal: AbortSignal): Promise<string> {
    const { oid, branch } = wanted;
    if (!/^[0-9a-f]{40}$/.test(oid) || (branch !== undefined && !isBranchName(branch))) {
      throw new Problem('base_invalid', 'The commit id or the branch name is not valid.');
    }
    const name = sha256Hex(JSON.stringify([wanted.scope, wanted.from])).slice(0, 32);
    const mirror = join(this.dir, name);
    const turn = this.#queue.run(name, async () => {
      signal.throwIfAborted();
      if (!existsSync(join(mirror, pinOf(wanted)))) await this.#fill(mirror, wanted, signal);
      utimesSync(mirror, new Date(), new Date());
      signal.throwIfAborted();
      await linkObjects(mirror, gitDir);
    });
    await abandonable(turn, signal);
    return name;
  }

  /** Removes the mirrors that were used longest ago until the rest fit. */
  async prune(budgetBytes: number): Promise<void> {
    const lastUse = (name: string) =>
      statSync(join(this.dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const names = existsSync(this.dir) ? readdirSync(this.dir) : [];
    let bytes = 0;
    for (const name of names.sort((a, b) => lastUse(b) - lastUse(a))) {
      const mirror = join(this.dir, name);
      bytes += await folderBytes(mirror);
      if (bytes > budgetBytes) await this.#queue.run(name, () => removeFolder(mirror));
    }
  }

  async #fill(gitDir: string, wanted: Wanted, signal: AbortSignal): Promise<void> {
    const { oid, branch } = wanted;
    if (!existsSync(join(gitDir, 'HEAD'))) createGitDir(gitDir);
    try {
      await this.#fetch(
        gitDir,
        wanted,
        `+${branch ? `refs/heads/${branch}` : oid}:${FETCHED_REF}`,
        signal,
      );
      const common = await gitText(['merge-base', oid, FETCHED_REF], {
        gitDir,
        signal,
        okExits: [1, 128],
      });
      if (common !== oid) {
        throw new Problem(
          'base_missing',
          'The pinned commit is not in the history that the repository gave.',
        );
      }
      await git(['update-ref', pinOf(wanted), oid], { gitDir });
      if (packFiles(gitDir).length > 2 * MOST_PACKS) {
        await git(['repack', '-adqn', '--no-write-bitmap-index'], { gitDir, signal });
      }
    } catch (error) {
      // A fetch that was cut short leaves half a pack or a lock. No mission depends on a mirror.
      const isIntact = error instanceof Problem && /^(remote|address|base)_/.test(error.code);
      if (!isIntact || !existsSync(join(gitDir, 'refs', 'pins'))) await removeFolder(gitDir);
      if (
        error instanceof GitFailure &&
        /find remote ref|not our ref|unadvertised object/.test(error.stderr)
      ) {
        throw new Problem(
          'base_missing',
          'The repository does not have the pinned branch or commit.',
        );
      }
      throw error;
    }
  }

  async #fetch(
    gitDir: string,
    { from, scope }: Wanted,
    refspec: string,
    signal: AbortSignal,
  ): Promise<void> {
    if ('repoDir' in from) {
      await git([...FETCH, '--', from.repoDir, refspec], { gitDir, signal });
      return;
    }
    const admit = async (url: string): Promise<Remote> => {
      const remote = await admitRemote(url, this.#context.config());
      refuseOthersJobRepo(remote, scope);
      // A stranger's redirect must not borrow our access to another host.
      return {
        ...remote,
        signed: remote.signed && new URL(url).origin === new URL(from.url).origin,
      };
    };
    const gateway = new Gateway({
      remote: await admit(from.url),
      service: 'git-upload-pack',
      authorize: (remote) => freshToken(this.#context, remote),
      follow: admit,
      maxBytes: Math.min(LARGEST_FETCH_BYTES, diskLimitBytes(this.#context)),
      signal,
    });
    await gateway.onLoopback((address) =>
      git([...FETCH, address.url, refspec], {
        gitDir,
        signal,
        timeoutMs: Infinity,
        config: gatewayConfig(address),
        env: BOUNDED_MEMORY,
      }),
    );
  }
}
