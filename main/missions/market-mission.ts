import { blockIdFor } from './blocks.ts';
import { sha256 } from './letter.ts';
import { LetterWriter, newMissionId } from './letter-writer.ts';
import type { MarketOrder, MarketOutcome } from './market-order.ts';
import type { MissionParts } from './parts.ts';
import { marketPlan } from './pipeline/market-plan.ts';
import { runMission } from './pipeline/pipeline.ts';
import { commitSavedWork, takeLeftWork } from './pipeline/saved-work.ts';
import { withoutTaskMark } from '../protocol/swarms.ts';
import { addFacts, insertRecord, termsOf, titleOf } from './records.ts';
import type { Run } from './run.ts';

/** A turn has one mission, however often it is asked for. */
export function openMarketMission(parts: MissionParts, order: MarketOrder): string {
  const { store } = parts;
  const { offerId, turnId = offerId, task, confidential, deadline, follows } = order;
  const known = store.get<{ id: string }>('SELECT id FROM missions WHERE turn_id = ?', turnId);
  if (known) return known.id;
  const id = newMissionId();
  const base = follows?.work?.commit ?? order.sources.base?.oid;
  const continues = follows?.missionId;
  const facts = { title: titleOf(withoutTaskMark(task)), confidential, deadline, base, continues };
  store.transaction(() => {
    insertRecord(store, { id, kind: 'market', offerId, turnId, facts, terms: order });
    if (continues) addFacts(store, continues, { continuedAs: id });
    new LetterWriter(parts, id).open({
      block_id: blockIdFor(offerId),
      brain_ref: 'market',
      // V2.12: a custom agent's name is private, and a short task can be guessed from its hash.
      runner_id: confidential ? 'agent' : order.agentId,
      packet_ref: confidential ? undefined : `sha256:${sha256(task)}`,
    });
  });
  return id;
}

export async function runMarketMission(run: Run): Promise<MarketOutcome> {
  await runMission(run, marketPlan(run, termsOf(run.parts.store, run.id, 'market')));
  // It has none only if Boxseat is closing.
  const { outcome } = run.facts;
  if (!outcome) throw run.signal.reason;
  return outcome;
}

/** For a mission that was ended between a restart and its turn to resume. */
export async function saveAbandoned(run: Run): Promise<void> {
  const { destination } = marketPlan(run, termsOf(run.parts.store, run.id, 'market'));
  await takeLeftWork(run);
  await commitSavedWork(run, destination.commitPlan());
  run.record({});
}
