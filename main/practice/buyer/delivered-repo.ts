import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { git, GitFailure, gitText } from '../../git/git.ts';
import { Problem } from '../../platform/problem.ts';
import { RESERVED_PATHS } from '../../protocol/sentinel.ts';
import { createBareRepo } from '../git-host/bare-repo.ts';

const FETCHED = 'refs/heads/delivered';

/** The buyer's own copy of a delivery, in a folder that lasts for one verification. */
export class DeliveredRepo {
  readonly #folder: string;
  readonly gitDir: string;

  constructor(scratchDir: string) {
    mkdirSync(scratchDir, { recursive: true });
    this.#folder = mkdtempSync(join(scratchDir, 'delivery-'));
    this.gitDir = join(this.#folder, 'git');
    createBareRepo(this.gitDir);
  }

  /** The branch's tip, or undefined if the remote answers that it has no such branch. */
  async fetch(
    url: string,
    branch: string,
    authorization: string,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const ref = branch.startsWith('refs/heads/') ? branch : `refs/heads/${branch}`;
    const config = {
      'http.extraHeader': `Authorization: ${authorization}`,
      'http.followRedirects': 'false',
    };
    try {
      await git(['fetch', '--quiet', '--no-tags', '--', url, `${ref}:${FETCHED}`], {
        gitDir: this.gitDir,
        config,
        signal,
      });
    } catch (error) {
      const said = error instanceof GitFailure ? error.stderr : '';
      if (said.includes("couldn't find remote ref")) return undefined;
      const status = /returned error: (\d+)/.exec(said)?.[1];
      throw status ? new Problem('remote_busy', `The git host answers HTTP ${status}.`) : error;
    }
    return this.#ask('rev-parse', FETCHED);
  }

  async parentsOf(commit: string): Promise<string> {
    return this.#ask('log', '-1', '--format=%P', commit);
  }

  async descendsFrom(ancestor: string, commit: string): Promise<boolean> {
    return (await this.#ask('rev-list', commit)).split('\n').includes(ancestor, 1);
  }

  /** The mode and id of whatever has this path; empty if nothing does. */
  entry(commit: string, path: string): Promise<string> {
    return this.#ask('--literal-pathspecs', 'ls-tree', commit, '--', path);
  }

  /** Files and folders at every depth. A name need not be UTF-8. */
  async everyEntry(commit: string): Promise<{ path: Buffer; size: number }[]> {
    const listing = await git(['ls-tree', '-r', '-t', '-l', '-z', commit], { gitDir: this.gitDir });
    const entries = listing.toString('latin1').matchAll(/ (\d+|-)\t([^\0]*)\0/g);
    return Array.from(entries, ([, size, path = '']) => ({
      path: Buffer.from(path, 'latin1'),
      size: Number(size) || 0,
    }));
  }

  /** Undefined unless it is a regular file. */
  async read(commit: string, path: string): Promise<Buffer | undefined> {
    const oid = /^100\d+ blob (\w+)/.exec(await this.entry(commit, path))?.[1];
    return oid === undefined ? undefined : git(['cat-file', 'blob', oid], { gitDir: this.gitDir });
  }

  /** The commit's tree without the reserved files (§9.2). */
  async rawTree(commit: string): Promise<string> {
    const root = await git(['ls-tree', '-z', commit], { gitDir: this.gitDir });
    const entries = root.toString('latin1').split(/(?<=\0)/);
    const isReserved = (entry: string) =>
      RESERVED_PATHS.includes(entry.slice(entry.indexOf('\t') + 1, -1));
    const input = Buffer.from(entries.filter((entry) => !isReserved(entry)).join(''), 'latin1');
    return gitText(['mktree', '-z'], { gitDir: this.gitDir, input });
  }

  /** Writes a tree's files into a new folder, and returns that. */
  async checkOut(tree: string): Promise<string> {
    const cwd = mkdtempSync(join(this.#folder, 'files-'));
    await git(['--work-tree=.', 'read-tree', '--reset', '-u', tree], { gitDir: this.gitDir, cwd });
    return cwd;
  }

  remove(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  #ask(...args: string[]): Promise<string> {
    return gitText(args, { gitDir: this.gitDir });
  }
}
