import { Problem, type Reason } from '../../platform/problem.ts';
import type { Content } from '../../protocol/content.ts';
import { writeCreq } from '../../protocol/creq.ts';
import { turnDestination } from '../../protocol/destination.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import { bindMessage, readFollowUp } from '../../protocol/follow-up.ts';
import type { Job } from '../../protocol/job.ts';
import { hasBrief } from '../../protocol/offer.ts';
import { rootOfferId } from '../../protocol/trade-event.ts';
import type { SeatContext } from '../context.ts';
import { adoptEnding, findEarlierEnding } from '../earlier-copy.ts';
import { sendFeedback } from '../feedback.ts';
import { contentKey } from '../offers.ts';
import { holdEarlyEnvelope, takeEarlyEnvelope } from '../private-tasks.ts';
import { aboutTurn } from '../trades.ts';
import { recordViolation } from '../violations.ts';
import type { Work } from '../work.ts';
import { decideTurn, type TurnDecision } from './admission.ts';
import type { StoredFollowUp } from './records.ts';
import { mintsForTurn, outlookOfTurn, turnAsJob, turnSituationOf, whyOver } from './situation.ts';

// A trade's events are kept for good, and these cost their buyer nothing.
const MOST_WITHOUT_TURN = 100;

const REPLIED = { code: 'awarded', sentence: 'The buyer replied.' };
const CLOSED = { code: 'closed', sentence: 'The buyer closed it.' };
const ENDED_BY_YOU = { code: 'ended_by_you', sentence: 'You ended it.' };
const ANSWERED_EARLIER = {
  code: 'failed_earlier',
  sentence: 'An earlier copy of this seat answered it with no result.',
};

interface FeedLinks {
  isCaughtUp(): boolean;
  onDeliveredEarlier(asked: { event: NostrEvent }): void;
}

/** Takes in what buyers send to a session, and turns each follow-up into a turn or a refusal. */
export class FollowUps {
  readonly #context: SeatContext;
  readonly #work: Work;
  readonly #feeds: FeedLinks;
  /** After an import: whether the relay has said that an earlier copy left it unanswered. */
  readonly #isUnanswered = new Map<string, boolean>();

  constructor(context: SeatContext, work: Work, feeds: FeedLinks) {
    this.#context = context;
    this.#work = work;
    this.#feeds = feeds;
  }

  /** Takes a verified event, inside a transaction. */
  receive(event: NostrEvent): void {
    const context = this.#context;
    const { sessions, trades, signer } = context;
    const job = this.#jobOf(rootOfferId(event) ?? '');
    if (!job || event.pubkey !== job.buyer || !sessions.find(job.id)) return;
    if (sessions.countWithoutTurn(job.id) >= MOST_WITHOUT_TURN) return;
    context.events.add(job.id, event);
    const read = readFollowUp(event, job);
    if (!read.ok) {
      trades.note(job.id, `A follow-up cannot be read. ${read.violation.sentence}`);
      return recordViolation(context, event, read.violation);
    }
    const followUp = read.value;
    if (followUp.seller !== signer.pubkey) return;
    if (followUp.type === 'close') this.#end(job.id, CLOSED);
    else {
      sessions.saveFollowUp(job.id, followUp);
      const { content } = followUp;
      const early = content && takeEarlyEnvelope(context, job.buyer, content.commitment);
      if (early) this.#bind(job, followUp.id, early);
    }
    this.review();
  }

  /** A private message and its follow-up arrive in either order. */
  receiveMessage(author: string, content: Content): void {
    const context = this.#context;
    const job = this.#jobOf(content.body.offer_id ?? '');
    if (job?.buyer !== author) return;
    const awaiting = context.sessions.awaitingContent(contentKey(author, content.commitment));
    if (awaiting.length === 0) holdEarlyEnvelope(context, author, content);
    for (const { id, offerId } of awaiting) if (offerId === job.id) this.#bind(job, id, content);
    this.review();
  }

  /** Decides every waiting follow-up again. Called before offers are, so these get a slot first. */
  review(): void {
    const { sessions, holds } = this.#context;
    // The other copy answers them.
    if (holds.has('retired') || holds.has('twin_seat')) return;
    // A close may be waiting at the relay.
    if (!this.#feeds.isCaughtUp()) return;
    for (const { id } of sessions.waiting()) this.#consider(id);
  }

  /** Ends the parked sessions that can take no further turn. */
  endLapsed(): void {
    const context = this.#context;
    for (const session of context.sessions.parked()) {
      const isAsked = context.sessions.countWaiting(session.offerId) > 0;
      const over = whyOver(context, session, isAsked ? 0 : context.clock.now());
      if (over) context.record(() => this.#end(session.offerId, over));
    }
    this.review();
  }

  endByOperator(offerId: string): void {
    const { store, sessions } = this.#context;
    if (!sessions.find(offerId)) throw new Problem('no_session', 'That job has no session.');
    store.transaction(() => this.#end(offerId, ENDED_BY_YOU));
  }

  #jobOf(offerId: string): Job | undefined {
    const offer = this.#context.offers.find(offerId);
    return offer && hasBrief(offer) ? offer : undefined;
  }

  #end(offerId: string, reason: Reason): void {
    const { sessions, trades } = this.#context;
    if (sessions.end(offerId, reason))
      trades.note(offerId, `The session has ended. ${reason.sentence}`);
  }

  #bind(job: Job, id: string, content: Content): void {
    const context = this.#context;
    const { sessions, trades } = context;
    const followUp = sessions.followUp(id);
    if (!followUp) return;
    const terms = { ...context.party(), awardId: trades.find(job.id)?.awardId ?? '' };
    const bound = bindMessage(followUp, content, job, terms);
    if (bound.ok) return sessions.saveFollowUp(job.id, bound.value);
    recordViolation(context, followUp.event, bound.violation);
    this.#settle(job, followUp, { verdict: 'dropped', reason: bound.violation });
  }

  #consider(id: string): void {
    const context = this.#context;
    // Deciding one can decide the others, by what its commit sets in motion.
    const followUp = context.sessions.followUp(id);
    const job = followUp?.state === 'waiting' && this.#jobOf(followUp.offerId);
    if (!job || this.#mayBeAnsweredEarlier(job, followUp)) return;
    const decision = decideTurn(followUp, turnSituationOf(context, job, followUp));
    if (decision.verdict === 'waiting' && decision.reason.code === followUp.reason?.code) return;
    context.record(() => {
      if (decision.verdict === 'start') this.#start(job, followUp);
      else this.#settle(job, followUp, decision);
    });
  }

  #settle(
    job: Job,
    followUp: StoredFollowUp,
    decision: Exclude<TurnDecision, { verdict: 'start' }>,
  ) {
    const context = this.#context;
    const { sessions, trades } = context;
    const hasEnded = decision.verdict === 'refused' && decision.code === 'session_expired';
    if (hasEnded) this.#end(job.id, decision.reason);
    sessions.decide(followUp, decision.verdict, decision.reason);
    const { code, sentence } = decision.reason;
    const fate = { waiting: 'waits', refused: 'was refused', dropped: 'was ignored' };
    const line = `A follow-up for turn ${followUp.turn} ${fate[decision.verdict]}. ${sentence}`;
    trades.note(job.id, line);
    context.tell(job, { code, sentence: line });
    if (decision.verdict !== 'refused' || (hasEnded && !sessions.mayNoteExpiry(job.id))) return;
    sendFeedback(context, job, 'failure report', {
      reason: decision.code,
      text: decision.text,
      awardId: trades.find(job.id)?.awardId,
      followUpId: followUp.id,
    });
  }

  #addTurn(job: Job, followUp: StoredFollowUp, given?: { creq?: string; mints?: string[] }) {
    const context = this.#context;
    const { trades, sessions, signer, pricing } = context;
    const trade = trades.find(job.id);
    if (!trade) throw new Problem('bug', 'A session has no trade.');
    const { id, turn: number } = followUp;
    const mints = given?.mints ?? mintsForTurn(context, job);
    const creq = job.free ? undefined : (given?.creq ?? writeCreq(job, signer.pubkey, mints, id));
    const destination = turnDestination(job, trade.destination.url, followUp);
    trades.addTurn(trade, { id, number, creq, mints, destination, reason: REPLIED });
    sessions.decide(followUp, 'taken');
    sessions.touch(job.id);
    pricing.recordClaim(turnAsJob(job, followUp), outlookOfTurn(context, job, followUp));
  }

  #start(job: Job, followUp: StoredFollowUp): void {
    const context = this.#context;
    const { slots, store, trades } = context;
    this.#addTurn(job, followUp);
    const asked = aboutTurn(followUp.turn, REPLIED);
    trades.note(job.id, asked.sentence);
    context.tell(job, asked);
    this.#work.beginTurn(job, followUp);
    // Taken now, so that no offer in this transaction gets it.
    slots.tryTake(followUp.id);
    store.ifUndone(() => slots.release(followUp.id));
  }

  /** A store from a backup hears again of follow-ups that the copy it came from has answered. */
  #mayBeAnsweredEarlier(job: Job, followUp: StoredFollowUp): boolean {
    const context = this.#context;
    const { id } = followUp;
    if (!context.wallet.isNewlyImported()) return false;
    // What the relay says of one may decide whether another is the next turn.
    if (this.#isUnanswered.has(id)) return [...this.#isUnanswered.values()].includes(false);
    this.#isUnanswered.set(id, false);
    findEarlierEnding(context, job, id)
      .then((ending) => {
        if (!ending) return void this.#isUnanswered.set(id, true);
        this.#isUnanswered.delete(id);
        if (context.sessions.followUp(id)?.state !== 'waiting') return;
        context.store.transaction(() => {
          if (ending.type === 'feedback')
            return context.sessions.decide(followUp, 'refused', ANSWERED_EARLIER);
          this.#addTurn(job, followUp, ending);
          adoptEnding(context, job, id, ending);
          this.#feeds.onDeliveredEarlier(followUp);
        });
      })
      .then(() => this.review())
      .catch(context.survive);
    return true;
  }
}
