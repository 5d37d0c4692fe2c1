// Questions to the operator's own repository, answered with their own git settings. None writes to it.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { createGitDir } from './git-dir.ts';
import { git, type GitOptions, gitText } from './git.ts';
import { branchTip, resolveCommit, resolveLocalRepo } from './local-repo.ts';
import { packNewObjects } from './rebase.ts';
import { namedLeftovers } from './snapshot.ts';
import { bytesOf, type RawPath, shownPath } from './tree.ts';
import { findUncommitted } from './uncommitted.ts';
import type { Leftover } from './workspace.ts';

export interface Identity {
  name: string;
  email: string;
}

const OWN_SETTINGS = [
  'HOME',
  'XDG_CONFIG_HOME',
  'GIT_CONFIG_GLOBAL',
  'GIT_AUTHOR_NAME',
  'GIT_AUTHOR_EMAIL',
  'EMAIL',
];

function asOperator(repoDir: string, env = process.env): GitOptions {
  const own = Object.fromEntries(OWN_SETTINGS.map((name) => [name, env[name]]));
  return { cwd: repoDir, env: own as Record<string, string> };
}

/** The commit that work on `branch` starts from. Without a branch, it is what is checked out. */
export async function repositoryAt(repoDir: string, branch?: string) {
  const { topDir, head, branch: current } = await resolveLocalRepo(repoDir);
  if (topDir !== repoDir) {
    const sentence = 'The workspace is not a git repository, but a folder inside one.';
    throw new Problem('not_a_repository', sentence, { fix: `Choose ${topDir} instead.` });
  }
  if (branch === undefined) return { tip: head, branch: current };
  const tip = await branchTip(repoDir, branch);
  if (tip) return { tip, branch };
  throw new Problem('unknown_branch', `The repository has no branch "${oneLine(branch, 80)}".`);
}

/** The latest first. */
export async function branchesOf(repoDir: string): Promise<string[]> {
  const list = ['for-each-ref', '--sort=-committerdate', '--count=200'];
  const names = await gitText([...list, '--format=%(refname:lstrip=2)', 'refs/heads'], {
    cwd: repoDir,
  });
  return names.split('\n').filter(Boolean);
}

/** The names at the top of a commit, and the text of each `wanted` path that it has. */
export async function committedTopFiles(repoDir: string, commit: string, wanted: string[]) {
  const options = { cwd: repoDir, maxBytes: 1024 * 1024, truncate: true, okExits: [128] };
  const names = await gitText(['ls-tree', '-z', '--name-only', commit, '.', ...wanted], options);
  const files = new Map<string, string>();
  for (const name of names.split('\0').filter(Boolean)) {
    const read =
      wanted.includes(name) && gitText(['cat-file', 'blob', `${commit}:${name}`], options);
    files.set(name, (await read) || '');
  }
  return files;
}

/** What `carryUncommitted` would take. */
export async function uncommittedPaths(repoDir: string, env?: NodeJS.ProcessEnv) {
  const { changed, removed } = await findUncommitted(repoDir, asOperator(repoDir, env));
  return [...new Set([...removed, ...changed])].map(shownPath);
}

/** Records the work tree, less leftovers, in `gitDir`, which it makes. No tree if nothing differs. */
export async function carryUncommitted(
  repoDir: string,
  base: string,
  gitDir: string,
  env?: NodeJS.ProcessEnv,
): Promise<{ tree?: string; leftovers: Leftover[] }> {
  if ((await resolveCommit(repoDir, 'HEAD')) !== base) {
    throw new Problem('not_checked_out', 'The uncommitted changes belong to another branch.', {
      fix: 'Check out the base branch, or leave the changes out.',
    });
  }
  const options = asOperator(repoDir, env);
  const { changed, removed, ...found } = await findUncommitted(repoDir, options);
  const leftovers = namedLeftovers(found.leftovers);
  if (changed.length + removed.length === 0) return { leftovers };
  createGitDir(gitDir);
  const objects = ['rev-parse', '--path-format=absolute', '--git-path', 'objects'];
  const index = join(gitDir, 'uncommitted-index');
  // Their attributes and filters apply, as in a commit of theirs, but the index and objects are ours.
  const ours = {
    ...options,
    config: { 'core.splitIndex': 'false' },
    env: {
      ...options.env,
      GIT_INDEX_FILE: index,
      GIT_OBJECT_DIRECTORY: join(gitDir, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(await gitText(objects, options)),
    },
  };
  await git(['read-tree', base], ours);
  const update = (flags: string[], paths: RawPath[]) => {
    const input = bytesOf(paths.map((path) => `${path}\0`).join(''));
    return git(['update-index', ...flags, '-z', '--stdin'], { ...ours, input });
  };
  await update(['--force-remove'], removed);
  await update(['--add', '--remove', '--replace'], changed);
  const tree = await gitText(['write-tree'], ours);
  await packNewObjects(gitDir, tree, [base], ours);
  rmSync(index);
  return { tree, leftovers };
}

/** Who a commit of theirs in this repository would name. Undefined if git has not been told. */
export async function identityIn(repoDir: string, env?: NodeJS.ProcessEnv) {
  const cwd = existsSync(repoDir) ? repoDir : tmpdir();
  const options = { ...asOperator(cwd, env), config: { 'user.useConfigOnly': 'true' } };
  const line = await gitText(['var', 'GIT_AUTHOR_IDENT'], { ...options, okExits: [128] });
  const [, name, email] = /^(.+) <(.*)> \d+ \S+$/.exec(line) ?? [];
  return name && email ? ({ name, email } satisfies Identity) : undefined;
}

/** Whether the repository holds `base`, or began with the same commit as its history. */
export async function sharesHistory(repoDir: string, gitDir: string, base: string | undefined) {
  if (!base) return false;
  const roots = await gitText(['rev-list', '--max-parents=0', '--max-count=20', base], { gitDir });
  for (const commit of [base, ...roots.split('\n')]) {
    if (await resolveCommit(repoDir, commit)) return true;
  }
  return false;
}

/** Missing or empty, so that an export would make a repository there. */
export function isVacant(dir: string): boolean {
  return !existsSync(dir) || readdirSync(dir).every((name) => name === '.DS_Store');
}

export async function isAncestor(repoDir: string, commit: string, tip: string): Promise<boolean> {
  const options = { cwd: repoDir, okExits: [1, 128] };
  return (await gitText(['merge-base', commit, tip], options)) === commit;
}
