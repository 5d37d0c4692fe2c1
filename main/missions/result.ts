// A finished mission's commit: its diff, and the same work on a branch that is ready to merge.
import { resolveLocalRepo } from '../git/local-repo.ts';
import { identityIn, isVacant, sharesHistory } from '../git/operator-repo.ts';
import { Problem, reasonOf } from '../platform/problem.ts';
import { firstPlainLine } from '../protocol/commit.ts';
import { missionsBefore } from './continuation.ts';
import { isBlank, refuseIf } from './letter-rules.ts';
import type { MissionParts } from './parts.ts';
import { addFacts, type MissionRecord, recordOf, savedCommit, termsOf } from './records.ts';
import type { CleanExport, ExportChoices, MissionDiff } from '../api/views/missions.ts';

export type ResultParts = Pick<MissionParts, 'store' | 'env'> & {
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
  if (!commit) return { files: [], patch: '', truncated: false, cutFiles: [] };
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

/** What the work is about: the task that began it, since the last landing, and not a follow-up. */
export function defaultMessage(store: ResultParts['store'], id: string): string {
  const chain = [recordOf(store, id), ...missionsBefore(store, id)];
  const landed = chain.findIndex(({ phase }, index) => index > 0 && phase === 'landed');
  const ours = landed < 0 ? chain : chain.slice(0, landed);
  const edited = ours.find(({ facts }) => facts.exported)?.facts.exported?.message;
  return edited ?? (firstPlainLine(ours.at(-1)?.facts.title ?? '') || 'Add the work of a mission');
}

/** A local mission's repository, which must still be the one that it ran on. */
export async function ownRepository({ store, delivery }: ResultParts, id: string): Promise<string> {
  const { workspace } = termsOf(store, id, 'local');
  const found = await resolveLocalRepo(workspace).catch(() => undefined);
  const repo = delivery.repo(id);
  const isThere = found?.topDir === workspace;
  if (isThere && (await sharesHistory(workspace, repo.gitDir, await repo.base()))) return workspace;
  throw new Problem('repository_moved', `The repository is no longer at ${workspace}.`, {
    fix: 'Move it back, or export a branch to where it is now.',
  });
}

async function chosenRepository(
  parts: ResultParts,
  id: string,
  { repoDir, anyway }: ExportChoices,
) {
  if (!repoDir) {
    if (recordOf(parts.store, id).kind === 'local') return ownRepository(parts, id);
    throw new Problem('no_folder', 'Choose a repository, or an empty folder, to export to.');
  }
  if (anyway || isVacant(repoDir)) return repoDir;
  const repo = parts.delivery.repo(id);
  // A repository with no commit has no history to be unrelated to.
  const hasCommits = await resolveLocalRepo(repoDir).catch((error: unknown) => {
    if (reasonOf(error).code !== 'no_commits') throw error;
  });
  if (!hasCommits || (await sharesHistory(repoDir, repo.gitDir, await repo.base()))) return repoDir;
  throw new Problem('unrelated_repository', 'That repository shares no history with this work.', {
    fix: 'Choose the repository that it was made for, or an empty folder.',
  });
}

/** Adds two refs to the repository and touches nothing else. A repeat gives the same commit. */
export async function exportClean(
  parts: ResultParts,
  id: string,
  choices: ExportChoices = {},
): Promise<CleanExport> {
  const { store, delivery, env } = parts;
  const graded = requireCommit(recordOf(store, id));
  const { message = defaultMessage(store, id) } = choices;
  refuseIf(isBlank(message), 'bad_message', 'The commit needs a message.');
  const repoDir = await chosenRepository(parts, id, choices);
  const branch = branchFor(id);
  const commit = await delivery.repo(id).writeBranch({
    commit: graded,
    repoDir,
    branch,
    message,
    author: await identityIn(repoDir, env),
    gradedRef: gradedRefFor(id),
  });
  addFacts(store, id, { exported: { commit, message } });
  return { branch, commit };
}
