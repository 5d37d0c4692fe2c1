// Puts a mission's result on top of a branch that has moved. It works in our own git directories.
import { join } from 'node:path';
import { RESERVED_PATHS } from '../protocol/sentinel.ts';
import { createGitDir } from './git-dir.ts';
import { git, type GitOptions, gitText } from './git.ts';
import { linkWork } from './lfs-store.ts';
import { FETCH } from './mirrors.ts';
import type { MissionRepo } from './mission-repo.ts';
import { type Edit, writeCommit } from './write-commit.ts';

export interface Rebased {
  /** Each of the conflicting files holds both sides, between markers. */
  tree: string;
  conflicts: string[];
  /** The branch already holds all of the result's changes. */
  isMerged: boolean;
}

const treeOf = (gitDir: string, rev: string) => gitText(['rev-parse', `${rev}^{tree}`], { gitDir });

/** Our git directories keep every object in a pack, and a merge or an index writes loose ones. */
export async function packNewObjects(
  gitDir: string,
  tree: string,
  known: string[],
  options: GitOptions = { gitDir },
) {
  const input = [tree, ...known.map((commit) => `^${commit}^{tree}`), ''].join('\n');
  await git(
    ['pack-objects', '--revs', '--quiet', '--non-empty', join(gitDir, 'objects', 'pack', 'pack')],
    { ...options, input },
  );
}

/** Makes `gitDir`, if need be, and leaves the new tree there. */
export async function rebaseInto(
  gitDir: string,
  { repo, commit }: { repo: MissionRepo; commit: string },
  { repoDir, tip }: { repoDir: string; tip: string },
): Promise<Rebased> {
  const parent = await repo.base();
  if (gitDir !== repo.gitDir) {
    createGitDir(gitDir);
    await linkWork(repo.gitDir, gitDir);
  }
  if (tip !== parent) await git([...FETCH, '--', repoDir, tip], { gitDir });
  // Both sides are made children of the base, so that a rewritten branch merges by its content too.
  // The refs' names are what the conflict markers show.
  const side = async (name: string, rev: string, edits: Edit[]) => {
    const tree = await treeOf(gitDir, rev);
    return writeCommit(gitDir, { ref: `refs/heads/${name}`, parent, tree, edits, message: name });
  };
  const reserved = RESERVED_PATHS.map((path): Edit => ({ path, remove: true }));
  const branch = await side('branch', tip, reserved);
  await side('mission', commit, reserved);
  const merge = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z'];
  const output = await gitText([...merge, 'branch', 'mission'], { gitDir, okExits: [1] });
  const [tree = '', ...conflicts] = output.split('\0').filter(Boolean);
  await packNewObjects(gitDir, tree, ['branch', 'mission']);
  return { tree, conflicts, isMerged: conflicts.length === 0 && tree === branch.tree };
}

export async function filesWithMarkers(gitDir: string, tree: string, paths: string[]) {
  if (paths.length === 0) return [];
  const search = ['--literal-pathspecs', 'grep', '-lzE', '^(<{7} branch|>{7} mission)'];
  const output = await gitText([...search, tree, '--', ...paths], { gitDir, okExits: [1] });
  return output
    .split('\0')
    .filter(Boolean)
    .map((found) => found.slice(tree.length + 1));
}
