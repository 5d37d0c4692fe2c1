import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { Problem } from '../platform/problem.ts';
import { ensureReadable, pathIn, readHead, readWhole, timeSlicer } from './job-files.ts';
import { leftoverKind, TEST_DATA } from './leftovers.ts';
import { PathRules } from './path-rules.ts';
import {
  isGitName,
  type Listing,
  LONGEST_PATH_BYTES,
  MODE,
  MOST_ENTRIES,
  nameOf,
  parentOf,
  type RawPath,
} from './tree.ts';

export interface Scan {
  /** Regular files and links that are tracked, or neither ignored nor left over. */
  files: Map<RawPath, Stats>;
  /** Submodules whose folder is still there. */
  submodules: Set<RawPath>;
  /** Files and folders that cannot be read. */
  unreadable: Set<RawPath>;
  /** What each is. */
  leftovers: Map<RawPath, string>;
}

interface Found {
  path: RawPath;
  isFolder: boolean;
  /** Absent when it cannot be read. */
  stats?: Stats;
}

function inspect(workDir: string, path: RawPath): Found | undefined {
  const unreadable = { path, isFolder: false };
  if (path.length > LONGEST_PATH_BYTES) return unreadable;
  const location = pathIn(workDir, path);
  try {
    const stats = lstatSync(location);
    const isFolder = stats.isDirectory();
    if (stats.isSymbolicLink()) return { path, isFolder, stats };
    if (!isFolder && !stats.isFile()) return undefined;
    return ensureReadable(location, stats) ? { path, isFolder, stats } : { path, isFolder };
  } catch {
    return unreadable;
  }
}

/**
 * Walks the job's folder a level at a time, so that ignored folders and leftovers are never entered.
 * `excludes` are further lines of ignore rules.
 */
export async function scanFolder(
  gitDir: string,
  workDir: string,
  tracked: Listing,
  excludes?: RawPath,
): Promise<Scan> {
  const scan: Scan = {
    files: new Map(),
    submodules: new Set(),
    unreadable: new Set(),
    leftovers: new Map(),
  };
  const rules = new PathRules(gitDir);
  const pause = timeSlicer();
  const namesIn = (folder: RawPath) => readdirSync(pathIn(workDir, folder), { encoding: 'latin1' });
  let seen = 0;

  async function readFolder(folder: RawPath, level: Found[]): Promise<Set<string>> {
    const names = new Set(namesIn(folder));
    if (tracked.get(folder)?.mode === MODE.submodule) {
      scan.submodules.add(folder);
      // It is checked out. The files are the other repository's.
      if (names.has('.git')) return names;
    }
    seen += names.size;
    if (seen > 2 * MOST_ENTRIES) {
      throw new Problem('work_too_large', 'The work folder holds too many files to deliver.');
    }
    for (const name of names) {
      const found = !isGitName(name) && inspect(workDir, folder ? `${folder}/${name}` : name);
      if (!found) continue;
      level.push(found);
      const { path, stats } = found;
      if (name === '.gitignore' && stats?.isFile())
        rules.add(path, stats.size, () => readWhole(pathIn(workDir, path), stats.size));
      await pause();
    }
    return names;
  }

  function leftover(path: RawPath, stats: Stats, siblings = new Set<string>()) {
    return leftoverKind({
      name: nameOf(path),
      isTestData: TEST_DATA.test(path),
      isExecutable: stats.isFile() && (stats.mode & 0o100) !== 0,
      names: stats.isDirectory() ? namesIn(path) : undefined,
      siblings,
      head: (other) => readHead(workDir, parentOf(path), other),
    });
  }

  const root = lstatSync(workDir, { throwIfNoEntry: false });
  if (!root?.isDirectory() || !ensureReadable(Buffer.from(workDir), root)) {
    throw new Problem('work_gone', 'The work folder is gone or cannot be read.');
  }
  try {
    if (excludes) rules.exclude(excludes);
    for (let folders = ['']; folders.length > 0;) {
      const level: Found[] = [];
      const names = new Map<RawPath, Set<string>>();
      for (const folder of folders) names.set(folder, await readFolder(folder, level));
      const verdicts = await rules.ignoreRules(level.filter(({ path }) => !tracked.has(path)));
      folders = [];
      for (const { path, isFolder, stats } of level) {
        if (verdicts.get(path) === 'ignored') continue;
        const isKept = tracked.has(path) || verdicts.has(path);
        const what = stats && !isKept && leftover(path, stats, names.get(parentOf(path)));
        if (what) scan.leftovers.set(path, what);
        else if (!stats) scan.unreadable.add(path);
        else if (isFolder) folders.push(path);
        else scan.files.set(path, stats);
        await pause();
      }
    }
    return scan;
  } finally {
    rules.close();
  }
}
