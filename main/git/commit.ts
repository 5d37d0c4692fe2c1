import { commitIdentity, commitMessage } from '../protocol/commit.ts';
import { ATTESTATION_PATH, SENTINEL_PATH, writeSentinel } from '../protocol/sentinel.ts';
import { listTree, MODE, totalsOf } from './tree.ts';
import type { CommitPlan } from './workspace.ts';
import { writeCommit, writing } from './write-commit.ts';

export const RESULT_REF = 'refs/heads/result';

/** The snapshot plus the protocol's files, on the base or on nothing (§8.1, §8.2). */
export async function buildDelivery(
  gitDir: string,
  base: string | undefined,
  tree: string,
  plan: CommitPlan,
): Promise<string> {
  const sentinel = writeSentinel({
    jobHash: plan.jobHash,
    mode: base && !plan.fromScratch ? 'contribution' : 'from-scratch',
    ...totalsOf(await listTree(gitDir, tree)),
  });
  const edits = [writing(SENTINEL_PATH, MODE.file, Buffer.from(sentinel))];
  if (plan.attestation)
    edits.push(writing(ATTESTATION_PATH, MODE.file, Buffer.from(plan.attestation)));
  const { commit } = await writeCommit(gitDir, {
    ref: RESULT_REF,
    parent: base,
    tree,
    edits,
    message: commitMessage(plan.task),
    author: commitIdentity(plan.seller),
    date: plan.authoredAt,
  });
  return commit;
}
