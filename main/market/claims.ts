import type { AgentStatus } from '../agents/agent.ts';
import { type Reason, reasonOf } from '../platform/problem.ts';
import { buildClaim, claimableMints } from '../protocol/claim.ts';
import { sourcesOf } from '../protocol/destination.ts';
import type { Job, Offer } from '../protocol/job.ts';
import { decide, type NoClaim, refuseBuyer } from './admission.ts';
import type { SeatContext } from './context.ts';
import { mayRefuse, sendFeedback, type FeedbackParts } from './feedback.ts';
import { deadlineMs, type Decided } from './offers.ts';
import { destinationFor, required, situationOf, type SituationParts } from './situation.ts';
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
> &
  FeedbackParts &
  SituationParts;

const FETCH_TIMEOUT_MS = 10 * 60_000;
const FETCHING: NoClaim = {
  verdict: 'waiting',
  reason: { code: 'fetching', sentence: 'Its files are being fetched before the seat claims it.' },
};

/** Turns each decision into a record and, where it says so, a claim. Call inside a transaction. */
export class Claims {
  readonly #context: ClaimParts;
  readonly #catchingUp: (offer: Offer) => boolean;
  /** Offers that hold a slot while their files are fetched, with how the fetch ended. */
  readonly #fetches = new Map<string, 'running' | 'done'>();

  constructor(context: ClaimParts, catchingUp: (offer: Offer) => boolean) {
    this.#context = context;
    this.#catchingUp = catchingUp;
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
    const { slots, store } = this.#context;
    const fetch = this.#fetches.get(offer.id);
    const known = {
      catchingUp: this.#catchingUp(offer),
      slotFree: slots.free > 0 || fetch !== undefined,
    };
    const decision = decide(offer, situationOf(this.#context, offer, known));
    if (decision.verdict !== 'claim') {
      if (save(decision)) this.#decline(offer, decision);
    } else if (needsFetch(decision.job) && fetch !== 'done') {
      save(FETCHING);
      if (!fetch) store.afterCommit(() => void this.#fetch(decision.job));
    } else {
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
    if (forUs) context.tell(offer, reason);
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
    const claim = buildClaim(context.party(), job, { mints, agent, capabilities });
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
    context.trades.note(offerId, reason.sentence);
    context.outbox.withdraw(offerId, 'refusal');
    context.outbox.queue(offerId, 'claim', claim, this.#claimExpiry(job, context.clock.now()));
    context.tell(job, reason);
    // Taken now, so that the next offer in this transaction sees it gone.
    context.slots.tryTake(offerId);
    context.store.ifUndone(() => context.slots.release(offerId));
  }

  /** V2.16: what cannot be fetched is not claimed. */
  async #fetch(job: Job): Promise<void> {
    const context = this.#context;
    if (!context.slots.tryTake(job.id)) return;
    this.#fetches.set(job.id, 'running');
    try {
      const deadline = Math.min(deadlineMs(job), context.clock.now() + FETCH_TIMEOUT_MS);
      const sources = required(sourcesOf(job, context.party().gitBase));
      await context.delivery.prefetch(sources, { deadline, signal: context.stopping.signal });
      this.#fetches.set(job.id, 'done');
      context.record(() => this.reconsider(job.id));
    } catch (error) {
      const reason = reasonOf(error);
      context.record(() => {
        context.offers.decide(job.id, { verdict: 'skipped', reason });
        context.trades.note(job.id, reason.sentence);
        context.tell(job, reason);
      });
    }
    this.#fetches.delete(job.id);
    if (!context.stopping.signal.aborted && !context.trades.find(job.id))
      context.slots.release(job.id);
  }

  #claimExpiry(offer: Offer, claimedAt: number): number {
    const timeoutMs = this.#context.config().seller.claim_award_timeout_secs * 1000;
    return Math.min(claimedAt + timeoutMs, deadlineMs(offer));
  }
}

function needsFetch({ lane, brief }: Job): boolean {
  return lane !== 'v1' && (brief.contribution !== undefined || brief.inputs.length > 0);
}
