import type { MarketOutcome } from '../missions/market-order.ts';
import { sleep } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import { repairDestination } from '../protocol/destination.ts';
import type { Job } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { binaryOutputOf } from '../protocol/media.ts';
import { hasBrief } from '../protocol/offer.ts';
import { buildResult } from '../protocol/result.ts';
import { HOLD_THRESHOLD, readReview } from '../protocol/verdict.ts';
import { refuseBuyer } from './admission.ts';
import type { SeatContext } from './context.ts';
import { orderFor, type OrderParts } from './orders.ts';
import type { Turn } from './trades.ts';
import { RESULT_LIFETIME_MS, type Work } from './work.ts';

type RepairParts = Pick<
  SeatContext,
  | 'store'
  | 'slots'
  | 'missions'
  | 'events'
  | 'holds'
  | 'stopping'
  | 'survive'
  | 'offers'
  | 'outbox'
  | 'record'
  | 'tell'
  | 'notify'
  | 'buyerPolicy'
> &
  OrderParts;

interface Repair {
  offerId: string;
  heldResultId: string;
  missionId: string | null;
}

const REPAIR_MS = 15 * 60_000;
const MENDABLE = 'unsupported_input';
const NOT_NEEDED = {
  code: 'repair_not_needed',
  sentence:
    'The repair was dropped, since a new result can no longer help or its buyer is no longer admitted.',
};

const repairId = (offerId: string) => `${offerId}-repair`;

/**
 * V2.31: one more mission and a new result for a delivery that the reviewer could not read. The
 * trade stays held meanwhile, so the first result can still be paid and a failure costs nothing.
 */
export class Repairs {
  readonly #context: RepairParts;
  readonly #work: Pick<Work, 'hiringOf'>;
  readonly #running = new Map<string, Promise<void>>();

  constructor(context: RepairParts, work: Pick<Work, 'hiringOf'>) {
    this.#context = context;
    this.#work = work;
  }

  /** Call inside the transaction that records a hold. Says whether a repair has begun. */
  begin(turn: Turn, heldResultId: string): boolean {
    const { store, missions, trades } = this.#context;
    const job = this.#jobOf(turn.offerId);
    // A later turn's branch has a fixed name, and a ref is never moved.
    const hasBranch = turn.number === 1 && repairDestination(job, turn.destination);
    const hasHadOne = store.get('SELECT 1 FROM repairs WHERE offer_id = ?', job.id);
    if (!hasBranch || hasHadOne || !missions.savedCommit(turn.missionId ?? '')) return false;
    if (binaryOutputOf(job) || !this.#wouldHelp(job, heldResultId)) return false;
    store.run(`INSERT INTO repairs VALUES (?, ?, NULL, 'running')`, job.id, heldResultId);
    trades.note(job.id, 'The agent gets one chance to repair it.');
    return true;
  }

  /** A new result has taken this one's place. */
  isReplaced(offerId: string, resultId: string): boolean {
    const sql = `SELECT 1 FROM repairs WHERE offer_id = ? AND held_result_id = ? AND state = 'sent'`;
    return this.#context.store.get(sql, offerId, resultId) !== undefined;
  }

  /** The buyer chose the held result after all, so a next turn must build on that. */
  noteSettled(turn: Turn, resultId: string): void {
    const { trades, missions } = this.#context;
    if (!this.isReplaced(turn.offerId, resultId)) return;
    const commit = missions.savedCommit(turn.missionId ?? '');
    trades.recordResult(turn.id, { ...turn.result, commit, repairMissionId: undefined });
  }

  /** Takes up every repair that is not under way, and ends those that have become pointless. */
  resume(): void {
    const context = this.#context;
    if (context.holds.has('retired')) return;
    const sql = `SELECT offer_id AS offerId, held_result_id AS heldResultId, mission_id AS missionId
      FROM repairs WHERE state = 'running'`;
    for (const repair of context.store.all<Repair>(sql)) {
      const { offerId, heldResultId, missionId } = repair;
      if (!this.#wouldHelp(this.#jobOf(offerId), heldResultId)) {
        if (missionId === null) {
          context.record(() => this.#drop(offerId, NOT_NEEDED.sentence));
          continue;
        }
        context.record(() => context.missions.abandon(missionId, NOT_NEEDED));
      }
      // It is new work for the agent, so it waits out a pause or a guard.
      if (this.#running.has(offerId) || context.holds.current) continue;
      const run = this.#run(repair)
        .catch(context.survive)
        .finally(() => {
          this.#running.delete(offerId);
          if (!context.stopping.signal.aborted) context.slots.release(repairId(offerId));
        });
      this.#running.set(offerId, run);
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  /** Work that was ever rated unsafe is never sent again, whatever later verdicts say. */
  #wouldHelp(job: Job, resultId: string): boolean {
    const { events, party, trades, offers, buyerPolicy } = this.#context;
    if (refuseBuyer(job, buyerPolicy(), offers.choiceFor(job.id) === 'approved')) return false;
    const service = party().servicePubkey ?? '';
    const reviews = events
      .following(job.id, service)
      .map((event) => readReview(event, job, service))
      .flatMap((read) => (read.ok && read.value.subjectId === resultId ? read.value : []));
    return (
      trades.find(job.id)?.state === 'held_in_review' &&
      reviews.some(({ errorCode }) => errorCode === MENDABLE) &&
      reviews.every(({ unsafe = 0 }) => unsafe < HOLD_THRESHOLD)
    );
  }

  async #run(repair: Repair): Promise<void> {
    const { store, slots, missions, stopping, clock, events, signer, record } = this.#context;
    const { offerId, heldResultId } = repair;
    await slots.take(repairId(offerId), stopping.signal);
    if (this.#context.holds.current) return;
    // The wait for a slot may have been long.
    this.resume();
    if (repair.missionId === null) record(() => this.#openMission(offerId));
    const sql = `SELECT mission_id AS id FROM repairs WHERE offer_id = ? AND state = 'running'`;
    const missionId = store.get<{ id: string | null }>(sql, offerId)?.id;
    if (!missionId) return;
    const outcome = await missions.runMarketMission(missionId);
    // The buyer takes the newest result, and dates are in whole seconds.
    const held = events.find(heldResultId, { offerId, kind: KIND.result, author: signer.pubkey });
    if (clock.now() < ((held?.created_at ?? 0) + 1) * 1000)
      await sleep(clock, 1000, stopping.signal);
    record(() => this.#finish(repair, missionId, outcome));
  }

  /** Its time runs from here, since a result is payable past the offer's deadline. */
  #openMission(offerId: string): void {
    const context = this.#context;
    const { store, clock, missions, config, trades } = context;
    if (!store.get(`SELECT 1 FROM repairs WHERE offer_id = ? AND state = 'running'`, offerId))
      return;
    const [job, turn] = [this.#jobOf(offerId), trades.find(offerId)];
    const destination = turn && repairDestination(job, turn.destination);
    if (!destination || !turn.missionId) throw new Problem('bug', 'A repair has no delivery.');
    const ownLimitMs = (config().seller.job_timeout_secs ?? Infinity) * 1000;
    const deadline = clock.now() + Math.min(REPAIR_MS, ownLimitMs);
    const missionId = missions.openMarketMission({
      ...orderFor(context, job, turn, this.#work.hiringOf(job, turn)),
      turnId: repairId(offerId),
      destination,
      deadline,
      offerDeadline: deadline,
      allowInline: false,
      session: undefined,
      follows: { missionId: turn.missionId },
      repairs: turn.missionId,
    });
    store.run('UPDATE repairs SET mission_id = ? WHERE offer_id = ?', missionId, offerId);
  }

  #drop(offerId: string, sentence: string): void {
    this.#context.store.run(`UPDATE repairs SET state = 'dropped' WHERE offer_id = ?`, offerId);
    this.#context.trades.note(offerId, sentence);
  }

  #finish({ offerId, heldResultId }: Repair, missionId: string, outcome: MarketOutcome): void {
    const context = this.#context;
    const { store, trades } = context;
    const job = this.#jobOf(offerId);
    const turn = trades.find(offerId);
    const destination = turn && repairDestination(job, turn.destination);
    if (!this.#wouldHelp(job, heldResultId)) return this.#drop(offerId, NOT_NEEDED.sentence);
    if (!destination || outcome.kind !== 'pushed') {
      const sentence = 'A held delivery could not be repaired, so only its buyer can release it.';
      const cause = outcome.kind === 'failed' ? ` ${outcome.reason.sentence}` : '';
      this.#drop(offerId, sentence + cause);
      return context.notify({ kind: 'failure', offerId, missionId, sentence });
    }

    store.run(`UPDATE repairs SET state = 'sent' WHERE offer_id = ?`, offerId);
    const { commit, usage } = outcome;
    const reason = {
      code: 'delivered',
      sentence: `Repaired, and delivered again as commit ${commit.slice(0, 12)}.`,
    };
    trades.move(offerId, 'delivered', reason);
    trades.recordResult(offerId, { ...turn.result, commit, repairMissionId: missionId });
    const result = buildResult(context.party(), job, {
      awardId: turn.awardId ?? '',
      creq: turn.creq,
      delivery: { kind: 'git', repo: destination.url, branch: destination.branch, commit },
      usage,
      agentName: turn.agentId,
      turnStatus: turn.result?.status,
      question: turn.result?.text,
    });
    context.outbox.queue(offerId, 'result', result, context.clock.now() + RESULT_LIFETIME_MS);
    context.tell(job, reason);
  }

  #jobOf(offerId: string): Job {
    const job = this.#context.offers.find(offerId);
    if (!job || !hasBrief(job)) throw new Problem('bug', 'A delivered trade has no job.');
    return job;
  }
}
