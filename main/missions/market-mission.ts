import { explain, type Reason } from '../platform/problem.ts';
import { blockIdFor, MARKET_SCOPE } from './blocks.ts';
import { SHUTTING_DOWN } from './live-runs.ts';
import { sha256 } from './letter.ts';
import type { MarketOrder, MarketOutcome } from './market-order.ts';
import { type Failure, MarketWork } from './market-work.ts';
import { LetterWriter, newMissionId } from './letter-writer.ts';
import type { MissionParts } from './parts.ts';
import { type GateRun, insertRecord, recordOf, termsOf, titleOf } from './records.ts';
import type { Run } from './run.ts';

/** An offer has one mission, however often it is asked for. */
export function openMarketMission(parts: MissionParts, order: MarketOrder): string {
  const { store } = parts;
  const { offerId, task, confidential, deadline } = order;
  const known = store.get<{ id: string }>('SELECT id FROM missions WHERE offer_id = ?', offerId);
  if (known) return known.id;
  const id = newMissionId();
  const facts = { title: titleOf(task), confidential, deadline, base: order.sources.base?.oid };
  store.transaction(() => {
    insertRecord(store, { id, kind: 'market', offerId, facts, terms: order });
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

export function failedOutcome(
  { scrub }: LetterWriter,
  { code, sentence }: Reason,
  failure: Failure = { code: 'execution_failed' },
): MarketOutcome {
  return { kind: 'failed', ...failure, reason: { code, sentence: scrub(sentence) } };
}

function finish(run: Run, gate: GateRun, outcome: MarketOutcome): MarketOutcome {
  run.tell({ phase: 'merge_wait', gate, scope: MARKET_SCOPE }, { outcome });
  return outcome;
}

async function deliver(run: Run, order: MarketOrder, work: MarketWork): Promise<MarketOutcome> {
  const { store, delivery } = run.parts;
  const pushed = (commit: string, gate: GateRun) => {
    const { reviewRisks = [] } = recordOf(store, run.id).facts;
    return finish(run, gate, { kind: 'pushed', commit, usage: run.usage, reviewRisks });
  };
  const { commit, gate } = recordOf(store, run.id).facts;
  if (commit && gate) {
    work.failure = { code: 'delivery_failed' };
    run.show('delivering');
    const limit = { deadline: order.deadline, signal: run.signal };
    run.defer(() => delivery.discardWork(run.id));
    await delivery.pushSaved(run.id, commit, order.destination, limit);
    return pushed(commit, gate);
  }
  const product = await work.produce();
  run.signal.throwIfAborted();
  if ('answer' in product) {
    return finish(run, product.gate, { kind: 'answered', text: product.answer, usage: run.usage });
  }
  run.show('delivering');
  await product.workspace.push(product.commit, order.destination);
  return pushed(product.commit, product.gate);
}

export async function runMarketMission(run: Run): Promise<MarketOutcome> {
  const { store, log } = run.parts;
  const order = termsOf(store, run.id, 'market');
  const work = new MarketWork(run, order);
  try {
    return await deliver(run, order, work);
  } catch (error) {
    if (run.storeFailed) throw error;
    const reason = run.causeOf(error);
    const abandoned = recordOf(store, run.id).facts.outcome;
    if (abandoned ?? reason.code === SHUTTING_DOWN) {
      run.record({});
      if (abandoned) return abandoned;
      throw run.signal.reason;
    }
    const outcome = failedOutcome(
      run.letterWriter,
      reason,
      run.signal.aborted ? undefined : work.failure,
    );
    run.tell({ phase: 'failed', reason, gate: work.rejected?.gate }, { ...work.rejected, outcome });
    log.warn(`Mission ${run.id} failed: ${order.confidential ? reason.code : explain(reason)}`);
    return outcome;
  }
}
