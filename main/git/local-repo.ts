// The operator's own repositories. Their work tree and index are never touched, and no hook runs.
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { Problem } from '../platform/problem.ts';
import { isBranchName } from '../protocol/repos.ts';
import { sha256Refusal } from './git-failure.ts';
import { git, GitFailure, gitText } from './git.ts';
import { FETCH } from './mirrors.ts';

export interface LocalRepo {
  topDir: string;
  head: string;
  /** Absent when HEAD is detached. */
  branch?: string;
}

/** The commit that a branch, tag or id names there. */
export async function resolveCommit(
  repoDir: string,
  revision: string,
): Promise<string | undefined> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`];
  return (await gitText(args, { cwd: repoDir, okExits: [1] })) || undefined;
}

export async function branchTip(repoDir: string, branch: string): Promise<string | undefined> {
  return existsSync(repoDir) ? resolveCommit(repoDir, `refs/heads/${branch}`) : undefined;
}

async function askAbout(dir: string, question: string): Promise<string> {
  const fix = 'Choose a folder that holds a git repository.';
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Problem('not_a_repository', 'That folder does not exist.', { fix });
  }
  const answer = await git(['rev-parse', question], { cwd: dir }).catch((error: unknown) => {
    if (!(error instanceof GitFailure)) throw error;
    const isOthers = error.stderr.includes('dubious ownership');
    const sentence = isOthers
      ? 'That repository belongs to another user.'
      : 'That folder is not a git work tree.';
    throw new Problem('not_a_repository', sentence, { fix, cause: error });
  });
  return realpathSync(answer.toString().replace(/\n$/, ''));
}

export async function resolveLocalRepo(dir: string): Promise<LocalRepo> {
  const topDir = await askAbout(dir, '--show-toplevel');
  const [head, ref] = await Promise.all([
    resolveCommit(topDir, 'HEAD'),
    gitText(['symbolic-ref', '--quiet', 'HEAD'], { cwd: topDir, okExits: [1] }),
  ]);
  if (!head) {
    throw new Problem('no_commits', 'That repository has no commit yet.', {
      fix: 'Commit something first.',
    });
  }
  if (head.length > 40) throw sha256Refusal();
  return { topDir, head, ...(ref && { branch: ref.replace('refs/heads/', '') }) };
}

export function branchRef(branch: string): string {
  if (!isBranchName(branch)) throw new Problem('ref_invalid', 'That is not a valid branch name.');
  return `refs/heads/${branch}`;
}

const contentOf = (gitDir: string, commit: string) =>
  gitText(['log', '-1', '--no-show-signature', '--format=%T %P', commit], { gitDir });

/**
 * Copies commits in and creates the refs, all or none. A ref that holds other work is never moved,
 * but the same work may get a new message or author.
 * An empty or missing folder becomes a repository, with the first ref checked out.
 */
export async function createRefs(
  repoDir: string,
  from: string,
  commitsByRef: Record<string, string>,
): Promise<void> {
  mkdirSync(repoDir, { recursive: true });
  const isNew = readdirSync(repoDir).every((name) => name === '.DS_Store');
  if (isNew) await git(['init', '--quiet'], { cwd: repoDir });
  const gitDir = await askAbout(repoDir, '--absolute-git-dir');
  if ((await gitText(['rev-parse', '--show-object-format'], { gitDir })) !== 'sha1')
    throw sha256Refusal();
  let creations = '';
  for (const [ref, commit] of Object.entries(commitsByRef)) {
    const held = await resolveCommit(repoDir, ref);
    if (!held) creations += `create ${ref}\0${commit}\0`;
    else if ((await contentOf(gitDir, held)) === (await contentOf(from, commit)))
      creations += `update ${ref}\0${commit}\0${held}\0`;
    else {
      throw new Problem('branch_exists', `${ref} already holds other work.`, {
        fix: 'Rename or delete it, then try again.',
      });
    }
  }
  // A shallow base must not make the operator's own repository shallow.
  const fetch = isNew ? FETCH : FETCH.filter((flag) => flag !== '--update-shallow');
  await git([...fetch, '--', from, ...Object.values(commitsByRef)], {
    gitDir,
    config: { 'protocol.version': '2' },
  });
  await git(['update-ref', '-z', '--stdin'], { gitDir, input: creations });
  if (!isNew) return;
  await git(['symbolic-ref', 'HEAD', ...Object.keys(commitsByRef).slice(0, 1)], { gitDir });
  await git(['read-tree', '--reset', '-u', 'HEAD'], { cwd: repoDir });
}
