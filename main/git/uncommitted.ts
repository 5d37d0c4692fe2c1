// What in the operator's folder is work that they have not committed. Nothing here writes to it.
import { readdirSync } from 'node:fs';
import { git, type GitOptions } from './git.ts';
import { HEAD_BYTES, lstatWithin, pathIn, readWhole, timeSlicer } from './job-files.ts';
import { leftoverKind, TEST_DATA } from './leftovers.ts';
import { verdictsIn } from './path-rules.ts';
import { bytesOf, nameOf, parentOf, type RawPath } from './tree.ts';

export interface Uncommitted {
  /** Changed files, and new ones that are neither ignored nor left over. */
  changed: RawPath[];
  /** Taken out of the index, though they may still be in the folder. */
  removed: RawPath[];
  /** What each is. */
  leftovers: Map<RawPath, string>;
}

async function fieldsOf(args: string[], options: GitOptions): Promise<string[]> {
  return (await git(args, options)).toString('latin1').split('\0').slice(0, -1);
}

/** What cannot be read, or has just gone, counts as empty. */
function orEmpty<Value>(read: () => Value, empty: Value): Value {
  try {
    return read();
  } catch {
    return empty;
  }
}

function leftoverJudge(repoDir: string) {
  const listed = new Map<RawPath, Set<string>>();
  const namesIn = (folder: RawPath) => {
    const read = () => readdirSync(pathIn(repoDir, folder), { encoding: 'latin1' });
    const names = listed.get(folder) ?? new Set(orEmpty(read, []));
    listed.set(folder, names);
    return names;
  };
  const head = (from: RawPath, path: RawPath) => {
    const stats = lstatWithin(repoDir, from, path);
    if (!stats?.isFile()) return '';
    const file = pathIn(repoDir, `${from}/${path}`);
    return orEmpty(() => readWhole(file, Math.min(stats.size, HEAD_BYTES)).toString('latin1'), '');
  };
  return (path: RawPath) => {
    const stats = lstatWithin(repoDir, '', path);
    return (
      stats &&
      leftoverKind({
        name: nameOf(path),
        isTestData: TEST_DATA.test(path),
        isExecutable: stats.isFile() && (stats.mode & 0o100) !== 0,
        names: stats.isDirectory() ? [...namesIn(path)] : undefined,
        siblings: namesIn(parentOf(path)),
        head: (other) => head(parentOf(path), other),
      })
    );
  };
}

async function trackedFolders(options: GitOptions): Promise<Set<RawPath>> {
  const folders = new Set(['']);
  for (const file of await fieldsOf(['ls-files', '-z'], options)) {
    for (let folder = parentOf(file); !folders.has(folder); folder = parentOf(folder))
      folders.add(folder);
  }
  return folders;
}

/** By the rules for an agent's files: a level at a time, and never what a `!` rule names. */
async function leftoversAmong(untracked: RawPath[], repoDir: string, options: GitOptions) {
  const leftovers = new Map<RawPath, string>();
  if (untracked.length === 0) return leftovers;
  const tracked = await trackedFolders(options);
  const judge = leftoverJudge(repoDir);
  const pause = timeSlicer();
  for (let depth = 1, files = untracked; files.length > 0; depth++) {
    const topOf = (file: RawPath) => file.split('/', depth).join('/');
    const found: RawPath[] = [];
    for (const path of new Set(files.map(topOf))) {
      const what = !tracked.has(path) && judge(path);
      if (what) {
        leftovers.set(path, what);
        found.push(path);
      }
      await pause();
    }
    if (found.length > 0) {
      const input = bytesOf(found.map((path) => `./${path}\0`).join(''));
      const check = ['check-ignore', '--no-index', '--verbose', '-z', '--stdin'];
      const rules = await fieldsOf(check, { ...options, input, okExits: [1] });
      for (const [path, verdict] of verdictsIn(rules))
        if (verdict === 'wanted') leftovers.delete(path);
    }
    files = files.filter((file) => file !== topOf(file) && !leftovers.has(topOf(file)));
  }
  return leftovers;
}

export async function findUncommitted(repoDir: string, options: GitOptions): Promise<Uncommitted> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules'];
  const entries = await fieldsOf([...status, '--untracked-files=all'], options);
  const pathsWith = (state: RegExp) =>
    entries.filter((entry) => state.test(entry)).map((entry) => entry.slice(3));
  // A repository inside the repository is listed as a folder.
  const untracked = pathsWith(/^\?\?/).filter((path) => !path.endsWith('/'));
  const leftovers = await leftoversAmong(untracked, repoDir, options);
  const isLeftOver = (path: RawPath): boolean =>
    path !== '' && (leftovers.has(path) || isLeftOver(parentOf(path)));
  return {
    changed: [...pathsWith(/^(?!\?\?|D )/), ...untracked.filter((path) => !isLeftOver(path))],
    removed: pathsWith(/^D /),
    leftovers,
  };
}
