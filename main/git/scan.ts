import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { Problem } from '../platform/problem.ts';
import { IgnoreRules, pathIn } from './ignore-rules.ts';
import { ensureReadable, readChunks, timeSlicer } from './job-files.ts';
import {
  isGitName,
  type Listing,
  LONGEST_PATH_BYTES,
  MODE,
  MOST_ENTRIES,
  type RawPath,
} from './tree.ts';

/** Of all .gitignore files together. One that would pass it is not applied. */
const MOST_RULE_BYTES = 8 * 1024 * 1024;

export interface Scan {
  /** Regular files and links that are tracked, or not ignored. */
  files: Map<RawPath, Stats>;
  /** Submodules whose folder is still there. */
  submodules: Set<RawPath>;
  /** Files and folders that cannot be read. */
  unreadable: Set<RawPath>;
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

/** Walks the job's folder a level at a time, so that ignored folders are never entered. */
export async function scanFolder(gitDir: string, workDir: string, tracked: Listing): Promise<Scan> {
  const scan: Scan = { files: new Map(), submodules: new Set(), unreadable: new Set() };
  const rules = new IgnoreRules(gitDir);
  const pause = timeSlicer();
  let seen = 0;
  let ruleBytes = 0;

  async function readFolder(folder: RawPath, level: Found[]): Promise<void> {
    const names = readdirSync(pathIn(workDir, folder), { encoding: 'latin1' });
    if (tracked.get(folder)?.mode === MODE.submodule) {
      scan.submodules.add(folder);
      // The agent checked it out. The files are the other repository's.
      if (names.includes('.git')) return;
    }
    seen += names.length;
    if (seen > 2 * MOST_ENTRIES) {
      throw new Problem('work_too_large', 'The work folder holds too many files to deliver.');
    }
    for (const name of names) {
      const found = !isGitName(name) && inspect(workDir, folder ? `${folder}/${name}` : name);
      if (!found) continue;
      level.push(found);
      const { path, stats } = found;
      if (name === '.gitignore' && stats?.isFile() && ruleBytes + stats.size <= MOST_RULE_BYTES) {
        ruleBytes += stats.size;
        rules.add(folder, Buffer.concat([...readChunks(pathIn(workDir, path), stats.size)]));
      }
      await pause();
    }
  }

  const root = lstatSync(workDir, { throwIfNoEntry: false });
  if (!root?.isDirectory() || !ensureReadable(Buffer.from(workDir), root)) {
    throw new Problem('work_gone', 'The work folder is gone or cannot be read.');
  }
  try {
    for (let folders = ['']; folders.length > 0;) {
      const level: Found[] = [];
      for (const folder of folders) await readFolder(folder, level);
      const ignored = await rules.ignored(level.filter(({ path }) => !tracked.has(path)));
      folders = [];
      for (const { path, isFolder, stats } of level) {
        if (ignored.has(path)) continue;
        if (!stats) scan.unreadable.add(path);
        else if (isFolder) folders.push(path);
        else scan.files.set(path, stats);
      }
    }
    return scan;
  } finally {
    rules.close();
  }
}
