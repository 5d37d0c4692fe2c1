import { unixNow } from '../platform/clock.ts';
import { Problem, type Reason, reasonOf } from '../platform/problem.ts';
import { count, oneLine } from '../platform/text.ts';
import type { MarketOrder, MarketOutcome } from '../missions/market-order.ts';
import { sourcesOf } from '../protocol/destination.ts';
import type { NostrEvent } from '../protocol/events.ts';
import { jobHash } from '../protocol/hashes.ts';
import { mayAnswerInline } from '../protocol/inline.ts';
import { type Delivery, isPrivate, type Job } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { hasBrief } from '../protocol/offer.ts';
import { buildResult } from '../protocol/result.ts';
import { readTradeEvent } from '../protocol/trade-event.ts';
import { whyOverCap } from './buyer-limits.ts';
import { buyerHistoryOf } from './buyer-history.ts';
import type { SeatContext } from './context.ts';
import { adoptEarlierEnding, type EarlierCopyParts } from './earlier-copy.ts';
import { sendFeedback, type FeedbackParts } from './feedback.ts';
import { deadlineMs } from './offers.ts';
import { required } from './situation.ts';
import type { Trade } from './trades.ts';

type WorkParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'signer'
  | 'config'
  | 'slots'
  | 'missions'
  | 'delivery'
  | 'trades'
  | 'events'
  | 'holds'
  | 'stopping'
  | 'survive'
  | 'offers'
  | 'outbox'
  | 'party'
  | 'record'
  | 'tell'
  | 'notify'
  | 'wallet'
> &
  EarlierCopyParts &
  FeedbackParts;

// A delivery stays payable for this long.
const RESULT_LIFETIME_MS = 7 * 24 * 60 * 60_000;

interface WorkListeners {
  onDeliveryFailed(): void;
  onDeliveredEarlier(job: Job): void;
}

export interface Hiring {
  claim: NostrEvent;
  award: NostrEvent;
}

type Failure = Extract<MarketOutcome, { kind: 'failed' }>;

/** From the award to the result: each awarded trade owns one mission. */
export class Work {
  readonly #context: WorkParts;
  readonly #listeners: WorkListeners;
  readonly #running = new Map<string, Promise<void>>();

  constructor(context: WorkParts, listeners: WorkListeners) {
    this.#context = context;
    this.#listeners = listeners;
  }

  /** §11.1: the only way to an agent's turn. Call inside the transaction that records the award. */
  begin(job: Job, trade: Trade, hiring: Hiring): void {
    const context = this.#context;
    const awarded = { code: 'awarded', sentence: 'The buyer awarded it to us.' };
    const refusal = this.#whyNotHonoured(job, trade);
    if (!context.trades.move(job.id, 'awarded', awarded)) return;
    if (refusal) return this.#decline(job, hiring.award.id, refusal);
    const missionId = context.missions.openMarketMission(this.#order(job, trade, hiring));
    const awardId = hiring.award.id;
    context.trades.recordAward(job.id, awardId, missionId);
    context.outbox.withdraw(job.id, 'claim');
    context.outbox.withdraw(job.id, 'release');
    sendFeedback(context, job, 'progress note', {
      reason: 'progress',
      text: 'Work has begun.',
      awardId,
    });
    context.tell(job, awarded);
    const what = isPrivate(job.lane) ? 'a private job' : oneLine(job.brief.task, 80);
    const sentence = `Hired for ${count(job.amount, 'sat')}: ${what}`;
    context.notify({ kind: 'award', offerId: job.id, missionId, sentence });
    context.store.afterCommit(() => this.resume());
  }

  /** Takes up every awarded trade that is not already under way. */
  resume(): void {
    const context = this.#context;
    // The new copy has the same trades, and would deliver them too.
    if (context.holds.has('retired')) return;
    for (const trade of context.trades.inState('awarded')) {
      if (this.#running.has(trade.offerId)) continue;
      const run = this.#run(trade)
        .catch(context.survive)
        .finally(() => {
          this.#running.delete(trade.offerId);
          // Also when its end could not be recorded: the next try takes a slot again.
          if (!context.stopping.signal.aborted) context.slots.release(trade.offerId);
        });
      this.#running.set(trade.offerId, run);
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  /** Things may have changed since the claim. An open claim already counts against the caps. */
  #whyNotHonoured(job: Job, { state }: Trade): Reason | undefined {
    const { config, offers } = this.#context;
    const terms = config().seller;
    if (terms.blocked_buyers.includes(job.buyer)) {
      return { code: 'buyer_blocked', sentence: 'It was awarded after you blocked its buyer.' };
    }
    if (state === 'claimed' || offers.choiceFor(job.id) === 'approved') return undefined;
    const overCap = whyOverCap(job, terms, buyerHistoryOf(this.#context, job.buyer));
    const late = 'It was awarded after the claim had been released.';
    return overCap && { ...overCap, sentence: `${late} ${overCap.sentence}` };
  }

  /** The buyer frees its funds only when told of a failure. The operator's reason stays here. */
  #decline(job: Job, awardId: string, reason: Reason): void {
    const context = this.#context;
    context.trades.move(job.id, 'failed', reason);
    context.outbox.withdraw(job.id, 'claim');
    const text = 'The seller no longer offers to do this job.';
    sendFeedback(context, job, 'failure report', { reason: 'execution_failed', text, awardId });
    context.tell(job, reason);
    context.store.afterCommit(() => context.slots.release(job.id));
  }

  #order(job: Job, trade: Trade, hiring: Hiring): MarketOrder {
    const { signer, clock, config, party } = this.#context;
    const ownLimitMs = (config().seller.job_timeout_secs ?? Infinity) * 1000;
    return {
      offerId: job.id,
      buyer: job.buyer,
      offerDeadline: deadlineMs(job),
      task: job.brief.task,
      requestedOutput: job.brief.requestedOutput,
      jobHash: jobHash(job),
      seller: signer.pubkey,
      agentId: trade.agentId,
      awardedAt: unixNow(clock),
      deadline: Math.min(deadlineMs(job), clock.now() + ownLimitMs),
      sources: required(sourcesOf(job, party().gitBase)),
      destination: trade.destination,
      confidential: isPrivate(job.lane),
      allowInline: mayAnswerInline(job, hiring),
      reviewed: job.lane !== 'v1',
    };
  }

  async #run(trade: Trade): Promise<void> {
    const context = this.#context;
    const { offerId, missionId } = trade;
    const job = context.offers.find(offerId);
    if (!job || !hasBrief(job) || !missionId)
      throw new Problem('bug', 'An awarded trade has no job.');
    const earlier =
      context.wallet.isNewlyImported() && (await adoptEarlierEnding(context, job, missionId));
    if (earlier === 'delivered') this.#listeners.onDeliveredEarlier(job);
    if (earlier) return;
    await context.slots.take(offerId, context.stopping.signal);
    const outcome =
      (await this.#provision(job, trade, missionId)) ??
      (await context.missions.runMarketMission(missionId));
    context.record(() => {
      context.outbox.withdraw(offerId, 'progress note');
      if (outcome.kind === 'failed') this.#fail(job, trade, outcome);
      else this.#deliver(job, trade, outcome);
    });
    if (outcome.kind === 'failed' && outcome.code === 'delivery_failed')
      this.#listeners.onDeliveryFailed();
  }

  /** V2.15: the award is what lets us write to a private job's repository. */
  async #provision(job: Job, trade: Trade, missionId: string): Promise<Failure | undefined> {
    const { delivery, missions, stopping, party, trades } = this.#context;
    if (!isPrivate(job.lane) || trade.provisioned) return undefined;
    try {
      const limits = { deadline: deadlineMs(job), signal: stopping.signal };
      const repository = { gitBase: party().gitBase ?? '', offer: job };
      await delivery.provision({ ...repository, ...this.#hiringOf(job, trade) }, limits);
    } catch (error) {
      stopping.signal.throwIfAborted();
      const reason = reasonOf(error);
      missions.abandon(missionId, reason);
      return { kind: 'failed', code: 'delivery_failed', reason };
    }
    trades.markProvisioned(job.id);
    return undefined;
  }

  #hiringOf(job: Job, { awardId = '' }: Trade): Hiring {
    const { events, signer } = this.#context;
    const offerId = job.id;
    const award = events.find(awardId, { offerId, kind: KIND.award, author: job.buyer });
    const read = award && required(readTradeEvent(award, job));
    const claimId = read?.type === 'award' ? read.claimId : '';
    const claim = events.find(claimId, { offerId, kind: KIND.claim, author: signer.pubkey });
    if (!award || !claim) throw new Problem('bug', 'An awarded trade has lost its award.');
    return { claim, award };
  }

  #deliver(job: Job, trade: Trade, outcome: Exclude<MarketOutcome, Failure>): void {
    const context = this.#context;
    const { url: repo, branch } = trade.destination;
    const delivery: Delivery =
      outcome.kind === 'pushed'
        ? { kind: 'git', repo, branch, commit: outcome.commit }
        : { kind: 'inline', text: outcome.text };
    const reason = deliveredReason(outcome);
    if (!context.trades.move(job.id, 'delivered', reason)) return;
    context.wallet.jobDelivered(job.id);
    const { awardId = '', creq, agentId } = trade;
    const details = { awardId, creq, delivery, usage: outcome.usage, agentName: agentId };
    const expiresAt = context.clock.now() + RESULT_LIFETIME_MS;
    context.outbox.queue(job.id, 'result', buildResult(context.party(), job, details), expiresAt);
    context.tell(job, reason);
  }

  #fail(job: Job, { awardId, missionId }: Trade, { code, detail, reason }: Failure): void {
    const context = this.#context;
    if (!context.trades.move(job.id, 'failed', reason)) return;
    sendFeedback(context, job, 'failure report', {
      reason: code,
      text: reason.sentence,
      detail,
      awardId,
    });
    context.tell(job, reason);
    const sentence = isPrivate(job.lane)
      ? 'A private job failed.'
      : `A job failed. ${reason.sentence}`;
    context.notify({ kind: 'failure', offerId: job.id, missionId, sentence });
  }
}

function deliveredReason(outcome: Exclude<MarketOutcome, Failure>): Reason {
  if (outcome.kind === 'answered')
    return { code: 'delivered', sentence: 'Delivered as an inline answer.' };
  const delivered = `Delivered as commit ${outcome.commit.slice(0, 12)}.`;
  const risks = outcome.reviewRisks.map(({ sentence }) => sentence).join(' ');
  return {
    code: 'delivered',
    sentence: risks ? `${delivered} Review may hold the payment. ${risks}` : delivered,
  };
}
