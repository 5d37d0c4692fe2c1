// A finished mission's commit: its diff, and the same work on a branch that is ready to merge.
import { Problem } from '../platform/problem.ts';
import { commitMessage } from '../protocol/commit.ts';
import type { MissionParts } from './parts.ts';
import { type MissionRecord, recordOf, savedCommit, termsOf } from './records.ts';
import type { CleanExport, MissionDiff } from './views.ts';

export type ResultParts = Pick<MissionParts, 'store'> & {
  delivery: Pick<MissionParts['delivery'], 'repo'>;
};

export function requireCommit(record: MissionRecord): string {
  const commit = savedCommit(record);
  if (commit) return commit;
  throw record.facts.purged
    ? new Problem('work_gone', "Retention has removed this mission's files.")
    : new Problem('no_result', 'This mission has no commit.');
}

export async function diffOf({ store, delivery }: ResultParts, id: string): Promise<MissionDiff> {
  const commit = savedCommit(recordOf(store, id));
  if (!commit) return { files: [], patch: '', truncated: false };
  const repo = delivery.repo(id);
  const [files, diff] = await Promise.all([repo.changes(commit), repo.diff(commit)]);
  return { files, ...diff };
}

export function branchFor(id: string): string {
  return `boxseat/${id}`;
}

export function gradedRefFor(id: string): string {
  return `refs/graded/${id}`;
}

/** Adds two refs to the repository and touches nothing else. A repeat gives the same commit. */
export async function exportClean(
  { store, delivery }: ResultParts,
  id: string,
  chosenDir?: string,
): Promise<CleanExport> {
  const record = recordOf(store, id);
  const graded = requireCommit(record);
  const repoDir = chosenDir ?? (record.kind === 'local' && termsOf(store, id, 'local').workspace);
  if (!repoDir)
    throw new Problem('no_folder', 'Choose a repository, or an empty folder, to export to.');
  const branch = branchFor(id);
  const commit = await delivery.repo(id).writeBranch({
    commit: graded,
    repoDir,
    branch,
    subject: commitMessage(record.facts.title).replace(/^maxplayer delivery: /, ''),
    gradedRef: gradedRefFor(id),
  });
  return { branch, commit };
}
