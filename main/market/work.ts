import { unixNow } from '../platform/clock.ts';
import { Problem, type Reason, reasonOf } from '../platform/problem.ts';
import { count, oneLine } from '../platform/text.ts';
import type { MarketOutcome } from '../missions/market-order.ts';
import type { NostrEvent } from '../protocol/events.ts';
import { type FollowUp, LEAST_TURN_SECS } from '../protocol/follow-up.ts';
import { type Delivery, isPrivate, type Job } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { hasBrief } from '../protocol/offer.ts';
import { buildResult } from '../protocol/result.ts';
import { withoutTaskMark } from '../protocol/swarms.ts';
import { readTradeEvent } from '../protocol/trade-event.ts';
import { isNamed, whyOverCap } from './buyer-limits.ts';
import { buyerHistoryOf } from './buyer-history.ts';
import type { SeatContext } from './context.ts';
import { adoptEnding, type EarlierCopyParts, findEarlierEnding } from './earlier-copy.ts';
import { sendFeedback, type FeedbackParts } from './feedback.ts';
import { deadlineMs } from './offers.ts';
import { orderFor } from './orders.ts';
import { required } from './situation.ts';
import { aboutTurn, type Trade, type Turn } from './trades.ts';

type WorkParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'signer'
  | 'config'
  | 'slots'
  | 'buyerPolicy'
  | 'missions'
  | 'delivery'
  | 'trades'
  | 'sessions'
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
export const RESULT_LIFETIME_MS = 7 * 24 * 60 * 60_000;

interface WorkListeners {
  onDeliveryFailed(): void;
  onDeliveredEarlier(asked: { event: NostrEvent }): void;
}

export interface Hiring {
  claim: NostrEvent;
  award: NostrEvent;
}

type Failure = Extract<MarketOutcome, { kind: 'failed' }>;

const TOO_SHORT = {
  code: 'too_little_time',
  sentence: 'The award left too little time for a turn, so it is an ordinary job.',
};
const FIRST_TURN_FAILED = { code: 'failed', sentence: 'Its first turn failed.' };

/** From the award or the follow-up to the result: each turn owns one mission. */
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
    const mayBeDone = refusal !== undefined && context.wallet.isNewlyImported();
    if (!context.trades.move(job.id, 'awarded', mayBeDone ? refusal : awarded)) return;
    if (refusal && !mayBeDone) return this.#decline(job, hiring.award.id, refusal);
    this.#openSession(job, hiring.claim);
    if (mayBeDone) {
      // With no mission it is declined later, unless an earlier copy of the seat has ended it.
      context.trades.recordAward(job.id, hiring.award.id, null);
      return context.store.afterCommit(() => this.resume());
    }
    const missionId = context.missions.openMarketMission(orderFor(context, job, trade, hiring));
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
    const what = isPrivate(job.lane)
      ? 'a private job'
      : oneLine(withoutTaskMark(job.brief.task), 80);
    const sentence = `Hired for ${count(job.amount, 'sat')}: ${what}`;
    context.notify({ kind: 'award', offerId: job.id, missionId, sentence });
    context.store.afterCommit(() => this.resume());
  }

  /** Call inside the transaction that adds the follow-up's turn. */
  beginTurn(job: Job, followUp: FollowUp): void {
    const context = this.#context;
    const turn = context.trades.find(followUp.id);
    if (!turn) throw new Problem('bug', 'A follow-up has no turn.');
    const hiring = this.hiringOf(job, turn);
    const order = orderFor(context, job, turn, { ...hiring, followUp });
    const missionId = context.missions.openMarketMission(order);
    context.trades.recordAward(turn.id, hiring.award.id, missionId);
    const what = isPrivate(job.lane) ? 'a private job' : oneLine(order.task, 80);
    const sentence = `Turn ${turn.number} for ${count(job.amount, 'sat')}: ${what}`;
    context.notify({ kind: 'award', offerId: job.id, missionId, sentence });
    context.store.afterCommit(() => this.resume());
  }

  /** Takes up every awarded turn that is not already under way. */
  resume(): void {
    const context = this.#context;
    // The new copy has the same trades, and would deliver them too.
    if (context.holds.has('retired')) return;
    for (const turn of context.trades.inState('awarded')) {
      if (this.#running.has(turn.id)) continue;
      const run = this.#run(turn)
        .catch(context.survive)
        .finally(() => {
          this.#running.delete(turn.id);
          // Also when its end could not be recorded: the next try takes a slot again.
          if (!context.stopping.signal.aborted) context.slots.release(turn.id);
        });
      this.#running.set(turn.id, run);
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
    if (!context.trades.move(job.id, 'failed', reason)) return;
    context.sessions.end(job.id, FIRST_TURN_FAILED);
    context.outbox.withdraw(job.id, 'claim');
    const text = 'The seller no longer offers to do this job.';
    sendFeedback(context, job, 'failure report', { reason: 'execution_failed', text, awardId });
    context.tell(job, reason);
    context.store.afterCommit(() => context.slots.release(job.id));
  }

  #openSession(job: Job, claim: NostrEvent): void {
    const { sessions, clock } = this.#context;
    const read = required(readTradeEvent(claim, job));
    if (read.type !== 'claim' || !read.session) return;
    sessions.open(job.id);
    if (job.deadline - unixNow(clock) < LEAST_TURN_SECS) sessions.end(job.id, TOO_SHORT);
  }

  async #run(turn: Turn): Promise<void> {
    const context = this.#context;
    const { id, offerId, missionId } = turn;
    const job = context.offers.find(offerId);
    if (!job || !hasBrief(job)) throw new Problem('bug', 'An awarded trade has no job.');
    const earlier = context.wallet.isNewlyImported() && (await findEarlierEnding(context, job, id));
    if (earlier) {
      context.record(() => adoptEnding(context, job, id, earlier));
      if (earlier.type === 'result') this.#listeners.onDeliveredEarlier(job);
      return;
    }
    if (!missionId)
      return void context.record(() =>
        this.#decline(job, turn.awardId ?? '', turn.reason ?? FIRST_TURN_FAILED),
      );
    await context.slots.take(id, context.stopping.signal);
    const outcome =
      this.#refuseIfUnsafe(job, missionId) ??
      (await this.#provision(job, turn, missionId)) ??
      (await context.missions.runMarketMission(missionId));
    context.record(() => {
      context.outbox.withdraw(offerId, 'progress note');
      context.sessions.touch(offerId);
      if (outcome.kind === 'failed') this.#fail(job, turn, outcome);
      else this.#deliver(job, turn, outcome);
    });
    if (outcome.kind === 'failed' && outcome.code === 'delivery_failed')
      this.#listeners.onDeliveryFailed();
  }

  /** The sandbox may have stopped holding since the claim, or since the turn before. */
  #refuseIfUnsafe({ buyer }: Job, missionId: string): Failure | undefined {
    const { missions, buyerPolicy } = this.#context;
    const { terms, safeForStrangers, isAllowedBySwarm } = buyerPolicy();
    if (safeForStrangers || (isNamed(buyer, terms) && !isAllowedBySwarm?.(buyer))) return undefined;
    const reason = {
      code: 'unsandboxed',
      sentence: 'The seller now serves only the buyers on its list.',
    };
    missions.abandon(missionId, reason);
    return { kind: 'failed', code: 'execution_failed', reason };
  }

  /** V2.15: the award is what lets us write to a private job's repository. */
  async #provision(job: Job, trade: Trade, missionId: string): Promise<Failure | undefined> {
    const { delivery, missions, stopping, party, trades } = this.#context;
    if (!isPrivate(job.lane) || trade.provisioned || trade.number > 1) return undefined;
    try {
      const limits = { deadline: deadlineMs(job), signal: stopping.signal };
      const repository = { gitBase: party().gitBase ?? '', offer: job };
      await delivery.provision({ ...repository, ...this.hiringOf(job, trade) }, limits);
    } catch (error) {
      stopping.signal.throwIfAborted();
      const reason = reasonOf(error);
      missions.abandon(missionId, reason);
      return { kind: 'failed', code: 'delivery_failed', reason };
    }
    trades.markProvisioned(job.id);
    return undefined;
  }

  hiringOf(job: Job, { awardId = '' }: Trade): Hiring {
    const { events, signer } = this.#context;
    const offerId = job.id;
    const award = events.find(awardId, { offerId, kind: KIND.award, author: job.buyer });
    const read = award && required(readTradeEvent(award, job));
    const claimId = read?.type === 'award' ? read.claimId : '';
    const claim = events.find(claimId, { offerId, kind: KIND.claim, author: signer.pubkey });
    if (!award || !claim) throw new Problem('bug', 'An awarded trade has lost its award.');
    return { claim, award };
  }

  #deliver(job: Job, turn: Turn, outcome: Exclude<MarketOutcome, Failure>): void {
    const context = this.#context;
    const { url: repo, branch } = turn.destination;
    const { turnStatus, question, contextReset, usage } = outcome;
    const delivery: Delivery =
      outcome.kind === 'pushed'
        ? { kind: 'git', repo, branch, commit: outcome.commit }
        : { kind: 'inline', text: outcome.text };
    const reason = deliveredReason(outcome);
    if (!context.trades.move(turn.id, 'delivered', reason)) return;
    context.wallet.jobDelivered(turn.id);
    context.trades.recordResult(turn.id, {
      ...(outcome.kind === 'pushed'
        ? { commit: outcome.commit, text: question }
        : { text: outcome.text }),
      status: turnStatus,
      contextReset,
    });
    const { awardId = '', creq, agentId: agentName } = turn;
    const result = buildResult(context.party(), job, {
      awardId,
      creq,
      delivery,
      usage,
      agentName,
      followUpId: followUpIdOf(turn),
      turnStatus,
      question,
      contextReset,
    });
    context.outbox.queue(job.id, 'result', result, context.clock.now() + RESULT_LIFETIME_MS);
    context.tell(job, aboutTurn(turn.number, reason));
  }

  #fail(job: Job, turn: Turn, { code, detail, reason }: Failure): void {
    const context = this.#context;
    const { awardId, missionId, number } = turn;
    if (!context.trades.move(turn.id, 'failed', reason)) return;
    if (number === 1) context.sessions.end(job.id, FIRST_TURN_FAILED);
    sendFeedback(context, job, 'failure report', {
      reason: code,
      text: reason.sentence,
      detail,
      awardId,
      followUpId: followUpIdOf(turn),
    });
    context.tell(job, aboutTurn(number, reason));
    const sentence = isPrivate(job.lane)
      ? 'A private job failed.'
      : `A job failed. ${aboutTurn(number, reason).sentence}`;
    context.notify({ kind: 'failure', offerId: job.id, missionId, sentence });
  }
}

const followUpIdOf = ({ id, number }: Turn) => (number > 1 ? id : undefined);

function deliveredReason(outcome: Exclude<MarketOutcome, Failure>): Reason {
  const risks = outcome.kind === 'pushed' ? outcome.reviewRisks : [];
  const sentences = [
    outcome.kind === 'pushed'
      ? `Delivered as commit ${outcome.commit.slice(0, 12)}.`
      : 'Delivered as an inline answer.',
    outcome.turnStatus === 'needs_input' && 'The agent asks the buyer a question.',
    outcome.turnStatus === 'out_of_time' && 'Time ran out, so it is marked as unfinished.',
    outcome.contextReset &&
      'The agent could not resume its conversation, and was told the history.',
    risks.length > 0 && 'Review may hold the payment.',
    ...risks.map(({ sentence }) => sentence),
  ];
  return { code: 'delivered', sentence: sentences.filter(Boolean).join(' ') };
}
