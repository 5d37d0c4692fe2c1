import type { AgentStatus } from '../agents/agent.ts';
import { unixNow } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { buildClaim, claimableMints } from '../protocol/claim.ts';
import { allowsSession, LEAST_TURN_SECS } from '../protocol/follow-up.ts';
import type { Job, Offer } from '../protocol/job.ts';
import { decide, type NoClaim, refuseBuyer } from './admission.ts';
import type { SeatContext } from './context.ts';
import { mayRefuse, sendFeedback, type FeedbackParts } from './feedback.ts';
import { Fetches } from './fetches.ts';
import { askForReview, REVIEW_WANTED } from './offer-reviews.ts';
import { deadlineMs, type Decided } from './offers.ts';
import { type PlaceParts, ReservedPlaces } from './reserved-places.ts';
import { destinationFor, required, situationOf, type SituationParts } from './situation.ts';
import { noteSwarmTask } from './swarms/tasks.ts';
import type { Trade } from './trades.ts';

type ClaimParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'signer'
  | 'config'
  | 'slots'
  | 'agents'
  | 'delivery'
  | 'trades'
  | 'stopping'
  | 'offers'
  | 'outbox'
  | 'party'
  | 'buyerPolicy'
  | 'record'
  | 'tell'
  | 'notify'
> &
  FeedbackParts &
  PlaceParts &
  SituationParts;

/** Turns each decision into a record and, where it says so, a claim. Call inside a transaction. */
export class Claims {
  readonly places: ReservedPlaces;
  readonly #context: ClaimParts;
  readonly #catchingUp: (offer: Offer) => boolean;
  readonly #fetches: Fetches;

  constructor(context: ClaimParts, catchingUp: (offer: Offer) => boolean) {
    this.#context = context;
    this.#catchingUp = catchingUp;
    this.places = new ReservedPlaces(context);
    this.#fetches = new Fetches(context, {
      changed: (offerId) => context.record(() => this.reconsider(offerId)),
      failed: (job, reason) =>
        context.record(() => {
          context.offers.decide(job.id, { verdict: 'skipped', reason });
          context.tell(job, reason);
        }),
    });
  }

  admit(offer: Offer): void {
    this.#decide(offer, (decided) => {
      this.#context.offers.add(offer, decided);
      return true;
    });
  }

  /** Looks again at an offer that we have not claimed. */
  reconsider(offerId: string): void {
    const { offers, trades } = this.#context;
    const offer = offers.find(offerId);
    if (!offer || trades.find(offerId)) return;
    this.#decide(offer, (decided) => offers.decide(offerId, decided));
  }

  /** §5: a claim that lost or expired is let go, with no work done. */
  release(offer: Offer, state: 'released' | 'lost', reason: Reason): void {
    const { trades, outbox, slots, store } = this.#context;
    const wasOpen = trades.find(offer.id)?.state === 'claimed';
    if (!trades.move(offer.id, state, reason) || !wasOpen) return;
    outbox.withdraw(offer.id, 'claim');
    sendFeedback(this.#context, offer, 'release', {
      reason: 'claim_released',
      text: reason.sentence,
    });
    this.#context.tell(offer, reason);
    store.afterCommit(() => slots.release(offer.id));
  }

  /** While we cannot hear the relay an award may be waiting there, so only the deadline counts. */
  releaseIfOverdue(trade: Trade, hearing: boolean): void {
    const { offers, trades, clock } = this.#context;
    const offer = offers.find(trade.offerId);
    if (!offer) return;
    // The clock was ahead at the claim, which must not hold its slot for that much longer.
    if (trade.claimedAt > clock.now()) this.#context.record(() => trades.redateClaim(offer.id));
    const expiry = hearing ? this.#claimExpiry(offer, trade.claimedAt) : deadlineMs(offer);
    if (clock.now() < expiry) return;
    const sentence = 'No award came in time, so the claim was released.';
    this.#context.record(() => this.release(offer, 'released', { code: 'not_awarded', sentence }));
  }

  #decide(offer: Offer, save: (decided: Decided) => boolean): void {
    const known = {
      catchingUp: this.#catchingUp(offer),
      slotFree: this.#context.slots.free > 0 || this.#fetches.holdsSlot(offer.id),
    };
    const decision = decide(offer, situationOf(this.#context, offer, known));
    const wantsReview = decision.verdict === 'waiting' && decision.reason.code === REVIEW_WANTED;
    // Once the request is recorded, the decision says that the reviewer has been asked.
    if (wantsReview && askForReview(this.#context, offer)) return this.#decide(offer, save);
    const unready =
      decision.verdict === 'claim' &&
      (this.#fetches.obtain(decision.job) ?? this.places.obtain(decision.job));
    if (!unready && decision.verdict !== 'waiting') this.#fetches.forget(offer.id);
    if (decision.verdict !== 'claim') {
      this.places.release(offer.id);
      if (save(decision)) this.#decline(offer, decision);
    } else if (unready) save(unready);
    else {
      const reason = {
        code: 'claimed',
        sentence: `Claimed, for the agent "${decision.agent.id}".`,
      };
      save({ verdict: 'claimed', reason });
      this.#claim(decision.job, decision.agent, reason);
      this.#context.pricing.recordClaim(decision.job, decision.outlook);
    }
  }

  #decline(offer: Offer, { reason, refusal, refusalText }: NoClaim): void {
    const context = this.#context;
    const forUs = offer.target === context.signer.pubkey;
    context.trades.note(offer.id, reason.sentence);
    const awaitsOperator = reason.code === 'needs_approval';
    if (forUs || awaitsOperator) context.tell(offer, reason);
    if (awaitsOperator) {
      const sentence = `An offer of ${count(offer.amount, 'sat')} waits for your approval.`;
      context.notify({ kind: 'approval', offerId: offer.id, sentence });
    }
    // A deliberate deviation from §6.7: the relay's rate is too low to answer everyone.
    const owesAnswer = forUs && !refuseBuyer(offer, context.buyerPolicy());
    if (refusal && owesAnswer && mayRefuse(context, offer.id, refusal)) {
      sendFeedback(context, offer, 'refusal', {
        reason: refusal,
        text: refusalText ?? reason.sentence,
      });
    }
  }

  #claim(job: Job, agent: AgentStatus, reason: Reason): void {
    const context = this.#context;
    const mints = claimableMints(job, context.config().accepted_mints);
    const capabilities = context.agents.capabilities();
    const hasTime = job.deadline - unixNow(context.clock) >= LEAST_TURN_SECS;
    const session = context.config().seller.sessions && allowsSession(job) && hasTime;
    const claim = buildClaim(context.party(), job, { mints, agent, capabilities, session });
    const destination = required(destinationFor(context, job));
    const { id: offerId, buyer, amount } = job;
    context.trades.open({
      offerId,
      buyer,
      amount,
      agentId: agent.id,
      creq: claim.creq,
      mints,
      destination,
    });
    noteSwarmTask(context, job);
    context.trades.note(offerId, reason.sentence);
    context.outbox.withdraw(offerId, 'refusal');
    context.outbox.queue(offerId, 'claim', claim, this.#claimExpiry(job, context.clock.now()));
    context.tell(job, reason);
    // Taken now, so that the next offer in this transaction sees it gone.
    context.slots.tryTake(offerId);
    context.store.ifUndone(() => context.slots.release(offerId));
  }

  #claimExpiry(offer: Offer, claimedAt: number): number {
    const timeoutMs = this.#context.config().seller.claim_award_timeout_secs * 1000;
    return Math.min(claimedAt + timeoutMs, deadlineMs(offer));
  }
}
