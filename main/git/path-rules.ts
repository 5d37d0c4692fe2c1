import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createGitDir } from './git-dir.ts';
import { git } from './git.ts';
import { pathIn } from './job-files.ts';
import { bytesOf, nameOf, parentOf, type RawPath } from './tree.ts';

/** Of all the files of rules together. One that would pass it is not applied. */
const MOST_RULE_BYTES = 8 * 1024 * 1024;

/** Reads `check-ignore --verbose`. `wanted` is for a path that a `!` rule names in full. */
export function verdictsIn(fields: string[]) {
  const verdicts = new Map<RawPath, 'ignored' | 'wanted'>();
  for (let at = 0; at + 3 < fields.length; at += 4) {
    const [rule = '', path = ''] = [fields[at + 2], fields[at + 3]?.slice(2)];
    if (!rule.startsWith('!')) verdicts.set(path, 'ignored');
    else if (nameOf(rule.slice(1).replace(/\/$/, '')) === nameOf(path))
      verdicts.set(path, 'wanted');
  }
  return verdicts;
}

/**
 * Asks git what `.gitignore` and `.gitattributes` files say. Git reads copies of them in a folder of
 * our own, since in a job's folder it would wait for ever on a FIFO of that name.
 */
export class PathRules {
  readonly #parent: string;
  #dir: string | undefined;
  #bytes = 0;

  constructor(gitDir: string) {
    this.#parent = gitDir;
  }

  /** Lines that are added to one file later win over the earlier ones. */
  add(path: RawPath, size: number, read: () => Buffer): void {
    if (this.#bytes + size > MOST_RULE_BYTES) return;
    this.#bytes += size;
    const copies = join(this.#open(), 'copies');
    mkdirSync(pathIn(copies, parentOf(path)), { recursive: true });
    appendFileSync(pathIn(copies, path), Buffer.concat([read(), Buffer.from('\n')]));
  }

  /** The lines of a `.git/info/exclude`. */
  exclude(lines: RawPath): void {
    writeFileSync(join(this.#open(), 'info', 'exclude'), bytesOf(lines));
  }

  async ignoreRules(entries: { path: RawPath; isFolder: boolean }[]) {
    // A rule that ends in a slash matches only what git finds to be a folder.
    for (const { path, isFolder } of entries) {
      if (isFolder && this.#dir)
        mkdirSync(pathIn(join(this.#dir, 'copies'), path), { recursive: true });
    }
    const paths = entries.map(({ path }) => path);
    return verdictsIn(await this.#ask(['check-ignore', '--no-index', '--verbose'], paths));
  }

  /** For each path, the named attributes that are `set`, `unset` or have a value. */
  async attributes(names: string[], paths: RawPath[]) {
    const found = new Map<RawPath, Record<string, string>>();
    const fields = await this.#ask(['check-attr', ...names], paths);
    for (let at = 0; at + 2 < fields.length; at += 3) {
      const [path = '', name = '', value = ''] = fields.slice(at, at + 3);
      if (value !== 'unspecified')
        found.set(path.slice(2), { ...found.get(path.slice(2)), [name]: value });
    }
    return found;
  }

  close(): void {
    if (this.#dir) rmSync(this.#dir, { recursive: true, force: true });
  }

  #open(): string {
    if (this.#dir) return this.#dir;
    this.#dir = mkdtempSync(join(this.#parent, 'rules-'));
    createGitDir(this.#dir, { attributes: '' });
    mkdirSync(join(this.#dir, 'copies'));
    return this.#dir;
  }

  async #ask(command: string[], paths: RawPath[]): Promise<string[]> {
    if (!this.#dir || paths.length === 0) return [];
    const output = await git(['--work-tree=.', ...command, '-z', '--stdin'], {
      gitDir: this.#dir,
      cwd: join(this.#dir, 'copies'),
      // Without "./", git would read a leading colon as pathspec magic.
      input: bytesOf(paths.map((path) => `./${path}\0`).join('')),
      okExits: [1],
      timeoutMs: 60_000,
      maxBytes: 256 * 1024 * 1024,
    });
    return output.toString('latin1').split('\0');
  }
}
