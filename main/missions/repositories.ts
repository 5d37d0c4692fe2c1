// What the composer needs to know of the operator's repositories, before any mission is recorded.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { RepositoryView } from '../api/views/missions.ts';
import { resolveLocalRepo } from '../git/local-repo.ts';
import {
  branchesOf,
  committedTopFiles,
  repositoryAt,
  uncommittedPaths,
} from '../git/operator-repo.ts';
import { Problem } from '../platform/problem.ts';
import type { MissionParts } from './parts.ts';
import { mayWorkIn, viewRunners } from './runners.ts';
import { READ_FILES, suggestGate } from './suggest-gate.ts';

type Parts = Pick<MissionParts, 'store' | 'home' | 'env'>;

const MOST_RECENT = 8;
const MOST_NAMED = 5;

/** A path as a person types or pastes it: with `~`, in quotes, or with spaces around it. */
export function typedPath(typed: string, env = process.env): string {
  const path = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  return /^~(?:[/\\]|$)/.test(path) ? join(env.HOME ?? homedir(), path.slice(1)) : path;
}

/** A folder inside a repository stands for the repository. The suggestion is for `baseBranch`. */
export async function inspectRepository(
  { home, env }: Parts,
  typed: string,
  baseBranch?: string,
): Promise<RepositoryView> {
  const folder = typedPath(typed, env);
  if (!isAbsolute(folder)) {
    throw new Problem('not_a_repository', 'That is not a whole path.', {
      fix: 'Begin it with / or ~.',
    });
  }
  const { topDir: path, branch, head } = await resolveLocalRepo(folder);
  const base = baseBranch === undefined ? head : (await repositoryAt(path, baseBranch)).tip;
  const [branches, changed, files] = await Promise.all([
    branchesOf(path),
    uncommittedPaths(path, env),
    committedTopFiles(path, base, READ_FILES),
  ]);
  const runners = viewRunners(home).runners.filter(
    (runner) => runner.capability === 'build-runner' && mayWorkIn(runner, path),
  );
  // A runner that names this very repository was made for it.
  const isOwn = ({ workspace_allowlist }: (typeof runners)[number]) =>
    Number(workspace_allowlist.includes(path));
  return {
    path,
    branch,
    branches,
    uncommitted: { total: changed.length, first: changed.slice(0, MOST_NAMED) },
    runnerIds: runners.sort((a, b) => isOwn(b) - isOwn(a)).map(({ id }) => id),
    suggestion: suggestGate(files),
  };
}

/** Those of the latest missions, then those that runners name. All are still there. */
export function recentRepositories({ store, home }: Parts): string[] {
  const used = store.all<{ path: string }>(
    `SELECT terms ->> 'workspace' AS path FROM missions WHERE kind = 'local'
     ORDER BY rowid DESC LIMIT 200`,
  );
  const named = viewRunners(home).runners.flatMap((runner) => runner.workspace_allowlist);
  return [...new Set([...used.map(({ path }) => path), ...named])]
    .filter((path) => existsSync(join(path, '.git')))
    .slice(0, MOST_RECENT);
}
