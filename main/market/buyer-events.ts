import type { NostrEvent } from '../protocol/events.ts';
import type { Offer } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { hasBrief } from '../protocol/offer.ts';
import { readTradeEvent, rootOfferId } from '../protocol/trade-event.ts';
import type { TradeEvent } from '../protocol/trade.ts';
import { readVerdict } from '../protocol/verdict.ts';
import type { Claims } from './claims.ts';
import type { SeatContext } from './context.ts';
import type { Trade } from './trades.ts';
import { recordViolation, type ViolationParts } from './violations.ts';
import type { Work } from './work.ts';

type BuyerEventParts = Pick<
  SeatContext,
  'store' | 'signer' | 'trades' | 'events' | 'offers' | 'party' | 'tell' | 'notify'
> &
  ViolationParts;

/** What awards, accepts, rejects, receipts and review verdicts do to a trade. */
export class BuyerEvents {
  readonly #context: BuyerEventParts;
  readonly #claims: Claims;
  readonly #work: Work;

  constructor(context: BuyerEventParts, claims: Claims, work: Work) {
    this.#context = context;
    this.#claims = claims;
    this.#work = work;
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
    if (event.kind === KIND.verdict) return isParty ? this.#onVerdict(offer) : undefined;
    const read = readTradeEvent(event, offer);
    if (!read.ok) return recordViolation(context, event, read.violation);
    if (!isParty) return;
    const trade = context.trades.find(offerId);
    if (trade) this.#apply(read.value, offer, trade);
    else this.#claims.reconsider(offerId);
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
        this.#move(offer, 'accepted', sentence);
      } else if (hasBrief(offer)) this.#work.begin(offer, trade, { claim, award: news.event });
    } else if (news.type === 'reject' && this.#ours(news.resultId, offer, KIND.result)) {
      if (!this.#move(offer, 'rejected', `The buyer rejected it (${news.code}). ${news.text}`))
        return;
      const sentence = `A buyer rejected a delivery (${news.code}).`;
      context.notify({ kind: 'failure', offerId: offer.id, missionId: trade.missionId, sentence });
    } else if (news.type === 'receipt' && this.#ours(news.resultId, offer, KIND.result)) {
      // Only the swap at the mint proves a payment.
      context.trades.note(offer.id, 'The buyer published a receipt.');
    }
  }

  /** V2.22: the newest verdict on our result stands, whichever arrived last. */
  #onVerdict(offer: Offer): void {
    const { events, party, trades } = this.#context;
    const service = party().servicePubkey ?? '';
    const newest = events
      .following(offer.id, service)
      .filter(({ kind }) => kind === KIND.verdict)
      .map((event) => readVerdict(event, offer, service))
      .flatMap((read) => (read.ok ? [read.value] : []))
      .findLast(({ resultId }) => this.#ours(resultId, offer, KIND.result));
    if (!newest) return;
    const moved = trades.move(
      offer.id,
      newest.held ? 'held_in_review' : 'delivered',
      newest.reason,
    );
    if (moved) this.#context.tell(offer, newest.reason);
    else trades.note(offer.id, newest.reason.sentence);
  }

  #move(offer: Offer, state: 'accepted' | 'rejected', sentence: string): boolean {
    const reason = { code: state, sentence: sentence.trim() };
    const moved = this.#context.trades.move(offer.id, state, reason);
    if (moved) this.#context.tell(offer, reason);
    return moved;
  }

  #ours(eventId: string, offer: Offer, kind: number): NostrEvent | undefined {
    const { events, signer } = this.#context;
    return events.find(eventId, { offerId: offer.id, kind, author: signer.pubkey });
  }
}
