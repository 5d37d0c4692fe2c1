import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './git.ts';
import { bytesOf, type RawPath } from './tree.ts';

export function pathIn(folder: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), bytesOf(path)]);
}

/**
 * Asks git what a job's `.gitignore` files leave out. Git reads copies of them in a folder of our
 * own, since in the job's folder it would wait for ever on a FIFO of that name.
 */
export class IgnoreRules {
  readonly #gitDir: string;
  #copies: string | undefined;

  constructor(gitDir: string) {
    this.#gitDir = gitDir;
  }

  add(folder: RawPath, rules: Buffer): void {
    this.#copies ??= mkdtempSync(join(this.#gitDir, 'ignore-'));
    mkdirSync(pathIn(this.#copies, folder), { recursive: true });
    writeFileSync(pathIn(this.#copies, `${folder}/.gitignore`), rules);
  }

  async ignored(entries: { path: RawPath; isFolder: boolean }[]): Promise<Set<RawPath>> {
    const copies = this.#copies;
    if (!copies || entries.length === 0) return new Set();
    // A rule that ends in a slash matches only what git finds to be a folder.
    for (const { path, isFolder } of entries) {
      if (isFolder) mkdirSync(pathIn(copies, path), { recursive: true });
    }
    const output = await git(['--work-tree=.', 'check-ignore', '--no-index', '-z', '--stdin'], {
      gitDir: this.#gitDir,
      cwd: copies,
      // Without "./", git would read a leading colon as pathspec magic.
      input: bytesOf(entries.map(({ path }) => `./${path}\0`).join('')),
      okExits: [1],
      timeoutMs: 60_000,
    });
    const paths = output.toString('latin1').split('\0');
    return new Set(paths.map((path) => path.slice(2)));
  }

  close(): void {
    if (this.#copies) rmSync(this.#copies, { recursive: true, force: true });
  }
}
