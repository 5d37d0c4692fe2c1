// What an agent wrote is kept as a commit, however its mission ended.
import type { CommitPlan } from '../../git/workspace.ts';
import { gateCheckoutOf } from '../parts.ts';
import { recordOf } from '../records.ts';
import type { Run } from '../run.ts';

/** Takes in the folder that a killed process left. Without one, the last snapshot stands. */
export async function takeLeftWork(run: Run): Promise<void> {
  const { store, delivery } = run.parts;
  const { kind, facts } = recordOf(store, run.id);
  // Format 1 did not record this, and a local mission then had a whole checkout once it had begun.
  if (!(facts.hasCheckout ?? kind === 'local')) return;
  const left = await delivery.snapshotLeftWork(run.id);
  const hasWork = left && (await delivery.repo(run.id).changes(left.tree)).length > 0;
  const found = left && {
    savedTree: hasWork ? left.tree : undefined,
    leftovers: left.leftovers,
    unreadable: left.leftOut,
  };
  // Recorded first: a folder that is half removed must never be read as the agent's work.
  run.record({ ...found, hasCheckout: false });
  await delivery.forget(gateCheckoutOf(run.id));
  if (!left?.leftOut.length) await delivery.discardWork(run.id);
}

/** For the operator to read, export or go on from. It is never pushed. */
export async function commitSavedWork(run: Run, plan: CommitPlan) {
  const { savedTree: tree, commit, gate } = run.facts;
  if (!tree || (commit && gate?.exitStatus === 0)) return;
  run.learn({ commit: await run.parts.delivery.repo(run.id).commit(tree, plan) });
}
