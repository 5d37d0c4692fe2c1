import type { Content } from '../protocol/content.ts';
import type { NostrEvent } from '../protocol/events.ts';
import type { Offer } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { hasBrief } from '../protocol/offer.ts';
import { readTradeEvent, rootOfferId, turnIdOf } from '../protocol/trade-event.ts';
import type { TradeEvent } from '../protocol/trade.ts';
import { readVerdict } from '../protocol/verdict.ts';
import type { Claims } from './claims.ts';
import type { SeatContext } from './context.ts';
import { holdEarlyEnvelope, type PrivateTaskParts } from './private-tasks.ts';
import { causeOf, rejectionReason, takeExplanation } from './rejections.ts';
import type { Repairs } from './repairs.ts';
import { aboutTurn, type Trade, type Turn } from './trades.ts';
import { recordViolation, type ViolationParts } from './violations.ts';
import type { Work } from './work.ts';

type BuyerEventParts = Pick<
  SeatContext,
  'store' | 'signer' | 'trades' | 'events' | 'offers' | 'party' | 'tell' | 'notify' | 'outbox'
> &
  PrivateTaskParts &
  ViolationParts;

/** What awards, accepts, rejects, receipts and review verdicts do to a trade. */
export class BuyerEvents {
  readonly #context: BuyerEventParts;
  readonly #claims: Claims;
  readonly #work: Work;
  readonly #repairs: Repairs;

  constructor(context: BuyerEventParts, claims: Claims, work: Work, repairs: Repairs) {
    this.#context = context;
    this.#claims = claims;
    this.#work = work;
    this.#repairs = repairs;
  }

  /** Takes a verified event, inside a transaction. */
  receive(event: NostrEvent): void {
    const context = this.#context;
    const offerId = rootOfferId(event);
    if (!offerId) {
      const sentence = 'It does not name its offer with one "e" tag marked root.';
      return recordViolation(context, event, { clause: '5', code: 'no_root', sentence });
    }
    const offer = context.offers.find(offerId);
    // If it has outrun its offer, admission finds it in the record when the offer comes.
    if (!offer) return context.events.add(offerId, event);
    // A trade's events are kept for good, so no stranger may add to them.
    const isParty = [offer.buyer, context.party().servicePubkey].includes(event.pubkey);
    if (isParty) context.events.add(offerId, event);
    context.store.changed('offers', offerId);
    if (event.kind === KIND.verdict) return isParty ? this.#onVerdict(offer, event) : undefined;
    const read = readTradeEvent(event, offer);
    if (!read.ok) return recordViolation(context, event, read.violation);
    if (!isParty) return;
    const trade = context.trades.find(offerId);
    if (trade) this.#apply(read.value, offer, trade);
    else this.#claims.reconsider(offerId);
  }

  /** A private rejection's explanation, which may come before or after it. */
  receiveExplanation(author: string, content: Content): void {
    const context = this.#context;
    const offer = context.offers.find(content.body.offer_id ?? '');
    if (offer?.buyer !== author || !context.trades.find(offer.id)) return;
    holdEarlyEnvelope(context, author, content);
    for (const event of context.events.following(offer.id, author)) {
      const read = readTradeEvent(event, offer);
      if (!read.ok || read.value.type !== 'reject') continue;
      const turn = this.#turnOf(read.value.resultId, offer);
      const explanation = takeExplanation(context, offer, read.value);
      if (explanation && turn?.state === 'rejected')
        context.trades.reword(turn, rejectionReason(read.value, explanation));
    }
  }

  #apply(news: TradeEvent, offer: Offer, trade: Trade): void {
    const context = this.#context;
    if (news.type === 'award' || news.type === 'accept') {
      const claim = this.#ours(news.claimId, offer, KIND.claim);
      if (!claim) {
        const sentence = 'The buyer chose another claim.';
        this.#claims.release(offer, 'lost', { code: 'lost', sentence });
      } else if (news.type === 'accept') {
        const sentence = offer.free
          ? 'The buyer accepted it.'
          : 'The buyer accepted it and has yet to pay.';
        const turn = news.resultId ? this.#turnOf(news.resultId, offer) : trade;
        if (turn && news.resultId) this.#repairs.noteSettled(turn, news.resultId);
        if (turn) this.#move(offer, turn, 'accepted', sentence);
      } else if (hasBrief(offer)) this.#work.begin(offer, trade, { claim, award: news.event });
    } else if (news.type === 'reject') {
      const turn = this.#turnOf(news.resultId, offer);
      const why = rejectionReason(news, takeExplanation(context, offer, news)).sentence;
      if (!turn || !this.#move(offer, turn, 'rejected', why)) return;
      const sentence = `A buyer rejected a delivery: ${causeOf(news)}.`;
      context.notify({ kind: 'failure', offerId: offer.id, missionId: turn.missionId, sentence });
    } else if (news.type === 'receipt') {
      // Only the swap at the mint proves a payment.
      const turn = this.#turnOf(news.resultId, offer);
      if (turn) this.#repairs.noteSettled(turn, news.resultId);
      const receipt = { code: 'receipt', sentence: 'The buyer published a receipt.' };
      if (turn) context.trades.note(offer.id, aboutTurn(turn.number, receipt).sentence);
    }
  }

  /** V2.22: the newest verdict on a turn's result stands, whichever arrived last. */
  #onVerdict(offer: Offer, event: NostrEvent): void {
    const { events, party, trades } = this.#context;
    const service = party().servicePubkey ?? '';
    const judged = (one: NostrEvent) => {
      const read = readVerdict(one, offer, service);
      const turn = read.ok && this.#turnOf(read.value.resultId, offer);
      // Of the verdicts on a replaced result only an unsafe one matters, as it is the same work.
      const stands =
        turn &&
        (read.value.reason.code === 'review_unsafe' ||
          !this.#repairs.isReplaced(offer.id, read.value.resultId));
      return stands ? [{ ...read.value, turn }] : [];
    };
    const turn = judged(event)[0]?.turn;
    const newest = events
      .following(offer.id, service)
      .flatMap(judged)
      .findLast((verdict) => verdict.turn.id === turn?.id);
    if (!turn || !newest) return;
    const moved = trades.move(turn.id, newest.held ? 'held_in_review' : 'delivered', newest.reason);
    const reason = aboutTurn(turn.number, newest.reason);
    if (moved) this.#context.tell(offer, reason);
    else if (turn.state === 'held_in_review') trades.reword(turn, newest.reason);
    else trades.note(offer.id, reason.sentence);
    if (moved && this.#repairs.isReplaced(offer.id, newest.resultId))
      this.#context.outbox.withdraw(offer.id, 'result');
    const isNewHold =
      newest.held &&
      (moved || (turn.state === 'held_in_review' && turn.reason?.code !== newest.reason.code));
    const isRepairing = newest.held && this.#repairs.begin(turn, newest.resultId);
    if (isNewHold && !isRepairing) {
      const sentence = `A payment is held. ${reason.sentence}`;
      this.#context.notify({
        kind: 'failure',
        offerId: offer.id,
        missionId: turn.missionId,
        sentence,
      });
    }
    this.#context.store.afterCommit(() => this.#repairs.resume());
  }

  #move(offer: Offer, turn: Turn, state: 'accepted' | 'rejected', sentence: string): boolean {
    const reason = { code: state, sentence: sentence.trim() };
    const moved = this.#context.trades.move(turn.id, state, reason);
    if (moved) this.#context.tell(offer, aboutTurn(turn.number, reason));
    if (turn.state === 'held_in_review')
      this.#context.store.afterCommit(() => this.#repairs.resume());
    return moved;
  }

  /** The turn that this result of ours delivered. */
  #turnOf(resultId: string, offer: Offer): Turn | undefined {
    const result = this.#ours(resultId, offer, KIND.result);
    return result && this.#context.trades.find(turnIdOf(result) ?? '');
  }

  #ours(eventId: string, offer: Offer, kind: number): NostrEvent | undefined {
    const { events, signer } = this.#context;
    return events.find(eventId, { offerId: offer.id, kind, author: signer.pubkey });
  }
}
