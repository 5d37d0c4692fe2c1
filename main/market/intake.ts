import { Backlog } from '../platform/backlog.ts';
import { unixNow } from '../platform/clock.ts';
import { isGenuine, type NostrEvent } from '../protocol/events.ts';
import { buildVersionRefusal } from '../protocol/feedback.ts';
import type { Violation } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { readOffer, unsupportedOffer } from '../protocol/offer.ts';
import { rootOfferId } from '../protocol/trade-event.ts';
import { openWrap } from '../protocol/wrap.ts';
import { refuseBuyer } from './admission.ts';
import type { BuyerEvents } from './buyer-events.ts';
import type { Claims } from './claims.ts';
import type { SeatContext } from './context.ts';
import { mayRefuse, NOTE_LIFETIME_MS, type FeedbackParts } from './feedback.ts';
import { receiveTask, withEarlyTask, type PrivateTaskParts } from './private-tasks.ts';
import type { FollowUps } from './sessions/follow-ups.ts';
import { receivePayment, type SettlementParts } from './settlement.ts';
import { recordViolation, type ViolationParts } from './violations.ts';

type IntakeParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'signer'
  | 'trades'
  | 'events'
  | 'holds'
  | 'stopping'
  | 'survive'
  | 'offers'
  | 'outbox'
  | 'party'
  | 'buyerPolicy'
  | 'record'
> &
  FeedbackParts &
  PrivateTaskParts &
  SettlementParts &
  ViolationParts;

// Long enough for the socket to be read between slices, short enough to look live.
const UNRELATED_PAUSE_MS = 20;
const MOST_UNRELATED = 5000;
// An event this large is handled at once, which bounds the backlog's memory.
const LARGE_EVENT_CHARACTERS = 8192;

/**
 * The way in for relay events: drop repeats, verify, then record in one transaction. Events that
 * could not lead to work or money wait in a backlog, so a flood of them delays no claim.
 */
export class Intake {
  readonly #context: IntakeParts;
  readonly #claims: Claims;
  readonly #buyerEvents: BuyerEvents;
  readonly #followUps: FollowUps;
  readonly #unrelated: Backlog<NostrEvent>;

  constructor(
    context: IntakeParts,
    claims: Claims,
    buyerEvents: BuyerEvents,
    followUps: FollowUps,
  ) {
    this.#context = context;
    this.#claims = claims;
    this.#buyerEvents = buyerEvents;
    this.#followUps = followUps;
    this.#unrelated = new Backlog(context.clock, UNRELATED_PAUSE_MS, (events) => {
      const recorded = context.record(() => {
        for (const event of events) this.#take(event);
      });
      if (!recorded) this.#unrelated.clear();
    });
  }

  readonly receive = (event: NostrEvent): void => {
    try {
      if (this.#matters(event) || isLarge(event)) return this.#take(event);
      this.#unrelated.add(event);
      if (this.#unrelated.size > MOST_UNRELATED) this.#unrelated.workOneSlice();
    } catch (error) {
      this.#context.survive(error);
    }
  };

  readonly recorded = async (): Promise<boolean> => {
    await this.#unrelated.emptied();
    return !this.#context.holds.has('disk_unwritable') && !this.#context.stopping.signal.aborted;
  };

  stop(): void {
    this.#unrelated.clear();
  }

  /** Judged from unverified fields, so it only ever chooses the queue. */
  #matters(event: NostrEvent): boolean {
    const buyerPolicy = this.#context.buyerPolicy();
    const buyer = event.pubkey;
    if (event.kind === KIND.wrap) return true;
    if (event.kind === KIND.offer) {
      const target = event.tags.find(([name]) => name === 'p')?.[1];
      return !refuseBuyer({ buyer, target }, buyerPolicy);
    }
    const couldHire = [undefined, buyerPolicy.self].some(
      (target) => !refuseBuyer({ buyer, target }, buyerPolicy),
    );
    return couldHire || this.#context.trades.find(rootOfferId(event) ?? '') !== undefined;
  }

  #take(event: NostrEvent): void {
    // Only verified events are ever stored, so a forgery cannot shadow the real one.
    if (this.#isKnown(event) || !isGenuine(event)) return;
    this.#context.record(() => {
      if (event.kind === KIND.offer) this.#onOffer(event);
      else if (event.kind === KIND.wrap) this.#onWrap(event);
      else if (event.kind === KIND.followUp) this.#followUps.receive(event);
      else this.#buyerEvents.receive(event);
      if (event.kind === KIND.verdict) this.#onVerdict(event);
    });
  }

  #isKnown({ kind, id }: NostrEvent): boolean {
    const { offers, events, store } = this.#context;
    if (kind === KIND.offer) return offers.has(id);
    if (kind !== KIND.wrap) return events.has(id);
    return store.get('SELECT 1 FROM opened_wraps WHERE id = ?', id) !== undefined;
  }

  #onOffer(event: NostrEvent): void {
    const read = readOffer(event);
    if (read.ok) this.#claims.admit(withEarlyTask(this.#context, read.value));
    else this.#onUnreadable(event, read.violation);
  }

  /** V2.33: an offer may have been waiting for it. */
  #onVerdict(event: NostrEvent): void {
    const offerId = rootOfferId(event);
    if (offerId && this.#context.offers.isWaiting(offerId)) this.#claims.reconsider(offerId);
  }

  #onUnreadable(event: NostrEvent, violation: Violation): void {
    const context = this.#context;
    context.offers.addUnreadable(event, { code: violation.code, sentence: violation.sentence });
    recordViolation(context, event, violation);
    const offer = unsupportedOffer(event);
    const buyerPolicy = context.buyerPolicy();
    if (offer?.target !== buyerPolicy.self || refuseBuyer(offer, buyerPolicy)) return;
    const recent =
      unixNow(context.clock) - event.created_at <= buyerPolicy.terms.max_offer_age_secs;
    if (!recent || !mayRefuse(context, event.id, 'unsupported_version')) return;
    const refusal = buildVersionRefusal(buyerPolicy.self, offer);
    context.outbox.queue(event.id, 'refusal', refusal, context.clock.now() + NOTE_LIFETIME_MS);
  }

  #onWrap(wrap: NostrEvent): void {
    const context = this.#context;
    context.store.run('INSERT INTO opened_wraps VALUES (?, ?)', wrap.id, wrap.created_at);
    const opened = openWrap(context.signer, wrap);
    if (opened.type === 'payment') {
      receivePayment(context, wrap.created_at, opened.author, opened.payload);
    } else if (opened.type === 'review') {
      // Nothing else may come in this way, past the relay's checks of author and date.
      const { kind, pubkey } = opened.event;
      if (kind === KIND.verdict && pubkey === context.party().servicePubkey)
        this.#take(opened.event);
    } else if (opened.type === 'content' && opened.content.body.type === 'task') {
      const jobs = receiveTask(context, opened.author, opened.content);
      for (const job of jobs) this.#claims.reconsider(job.id);
    } else if (opened.type === 'content' && opened.content.body.type === 'follow_up') {
      this.#followUps.receiveMessage(opened.author, opened.content);
    } else if (opened.type === 'content' && opened.content.body.type === 'rejection') {
      this.#buyerEvents.receiveExplanation(opened.author, opened.content);
    } else if (opened.type === 'other' && opened.violation) {
      recordViolation(context, wrap, opened.violation);
    }
  }
}

function isLarge({ content, tags }: NostrEvent): boolean {
  const size = tags.flat().reduce((sum, text) => sum + text.length + 8, content.length);
  return size > LARGE_EVENT_CHARACTERS;
}
