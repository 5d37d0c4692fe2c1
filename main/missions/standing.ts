// Whether a green result still stands on its repository and runner as they are now.
import type { LandingPreview } from '../api/views/missions.ts';
import { isAncestor, repositoryAt } from '../git/operator-repo.ts';
import { rebaseInto } from '../git/rebase.ts';
import { type Reason, reasonOf } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { MARKET_SCOPE, scopeOf } from './blocks.ts';
import type { Scope } from './letter.ts';
import { headOf } from './letter-store.ts';
import type { MissionParts } from './parts.ts';
import { recordOf, termsOf } from './records.ts';
import { ownRepository, requireCommit } from './result.ts';
import { contractOf, presentRunner, requireWholeGate } from './runners.ts';

export interface Standing extends Pick<LandingPreview, 'refusal' | 'remedy'> {
  presentScope: Scope;
  /** The target branch already holds the result, so nothing is left to check or to make. */
  isMerged?: boolean;
}

type Parts = Pick<MissionParts, 'store' | 'home' | 'delivery' | 'env'>;

const stale = (sentence: string, fix: string): Reason => ({ code: 'stale_scope', sentence, fix });

async function localStanding(parts: Parts, id: string, earned: Scope): Promise<Standing> {
  const { store, home, delivery } = parts;
  const record = recordOf(store, id);
  const { base, targetBranch, exported } = record.facts;
  const { runner } = termsOf(store, id, 'local');
  const repoDir = await ownRepository(parts, id);
  const { tip } = await repositoryAt(repoDir, targetBranch);
  const gate = contractOf(presentRunner(home, runner) ?? runner);
  const block = { id: headOf(store, id).letter.block_id, repository: repoDir, tip, gate };
  const presentScope = scopeOf(store, block);
  if (tip !== base) {
    const repo = delivery.repo(id);
    const result = { repo, commit: requireCommit(record) };
    const { isMerged, conflicts } = await rebaseInto(repo.gitDir, result, { repoDir, tip });
    // A merge whose conflicts were resolved by hand holds the commit, but not all of its changes.
    if (isMerged || (exported && (await isAncestor(repoDir, exported.commit, tip))))
      return { presentScope, isMerged: true };
    const moved = 'The target branch has moved since this ran';
    if (conflicts.length === 0) {
      const fix = 'Run the gate again: that rebases the result, and needs no agent.';
      return { presentScope, remedy: 'run_gate', refusal: stale(`${moved}.`, fix) };
    }
    const sentence = `${moved}, and conflicts with the result in ${oneLine(conflicts.join(', '))}.`;
    const fix = 'Let the agent resolve it, or export a branch, merge that yourself, and then land.';
    return { presentScope, remedy: 'resolve', refusal: stale(sentence, fix) };
  }
  if (presentScope.contract_version !== earned.contract_version) {
    const refusal = stale('The gate has changed since this ran.', 'Run the gate again.');
    return { presentScope, remedy: 'run_gate', refusal };
  }
  requireWholeGate(runner);
  return { presentScope };
}

/** Never rejects: a mission whose repository is gone can still be archived. */
export async function standingOf(parts: Parts, id: string): Promise<Standing> {
  const { kind, facts } = recordOf(parts.store, id);
  if (kind !== 'local' || !facts.scope) return { presentScope: MARKET_SCOPE };
  const { scope } = facts;
  return localStanding(parts, id, scope).catch((error: unknown) => ({
    presentScope: scope,
    refusal: reasonOf(error),
  }));
}
