import type { AgentStatus } from '../agents/agent.ts';
import { type Reason, reasonOf } from '../platform/problem.ts';
import { buildClaim, claimableMints } from '../protocol/claim.ts';
import { sourcesOf } from '../protocol/destination.ts';
import type { Job, Offer } from '../protocol/job.ts';
import { decide, type NoClaim, refuseAtDoor } from './admission.ts';
import type { Desk } from './desk.ts';
import { mayRefuse, sendFeedback } from './feedback.ts';
import { deadlineMs, type Decided } from './offers.ts';
import { destinationFor, required, situationOf } from './situation.ts';
import type { Trade } from './trades.ts';

const FETCH_TIMEOUT_MS = 10 * 60_000;
const FETCHING: NoClaim = {
  verdict: 'waiting',
  reason: { code: 'fetching', sentence: 'Its files are being fetched before the seat claims it.' },
};

/** Turns each decision into a record and, where it says so, a claim. Call inside a transaction. */
export class Claims {
  readonly #desk: Desk;
  readonly #catchingUp: (offer: Offer) => boolean;
  /** Offers that hold a slot while their files are fetched, with how the fetch ended. */
  readonly #fetches = new Map<string, 'running' | 'done'>();

  constructor(desk: Desk, catchingUp: (offer: Offer) => boolean) {
    this.#desk = desk;
    this.#catchingUp = catchingUp;
  }

  admit(offer: Offer): void {
    this.#decide(offer, (decided) => {
      this.#desk.offers.add(offer, decided);
      return true;
    });
  }

  /** Looks again at an offer that we have not claimed. */
  reconsider(offerId: string): void {
    const { offers, trades } = this.#desk;
    const offer = offers.find(offerId);
    if (!offer || trades.find(offerId)) return;
    this.#decide(offer, (decided) => offers.decide(offerId, decided));
  }

  /** §5: a claim that lost or expired is let go, with no work done. */
  release(offer: Offer, state: 'released' | 'lost', reason: Reason): void {
    const { trades, outbox, slots, store } = this.#desk;
    const wasOpen = trades.find(offer.id)?.state === 'claimed';
    if (!trades.move(offer.id, state, reason) || !wasOpen) return;
    outbox.withdraw(offer.id, 'claim');
    sendFeedback(this.#desk, offer, 'release', { reason: 'claim_released', text: reason.sentence });
    this.#desk.tell(offer, reason);
    store.afterCommit(() => slots.release(offer.id));
  }

  /** While we cannot hear the relay an award may be waiting there, so only the deadline counts. */
  releaseIfOverdue(trade: Trade, hearing: boolean): void {
    const { offers, trades, clock } = this.#desk;
    const offer = offers.find(trade.offerId);
    if (!offer) return;
    // The clock was ahead at the claim, which must not hold its slot for that much longer.
    if (trade.claimedAt > clock.now()) this.#desk.record(() => trades.redateClaim(offer.id));
    const expiry = hearing ? this.#claimExpiry(offer, trade.claimedAt) : deadlineMs(offer);
    if (clock.now() < expiry) return;
    const sentence = 'No award came in time, so the claim was released.';
    this.#desk.record(() => this.release(offer, 'released', { code: 'not_awarded', sentence }));
  }

  #decide(offer: Offer, save: (decided: Decided) => boolean): void {
    const { slots, store } = this.#desk;
    const fetch = this.#fetches.get(offer.id);
    const known = {
      catchingUp: this.#catchingUp(offer),
      slotFree: slots.free > 0 || fetch !== undefined,
    };
    const decision = decide(offer, situationOf(this.#desk, offer, known));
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
    }
  }

  #decline(offer: Offer, { reason, refusal }: NoClaim): void {
    const desk = this.#desk;
    const forUs = offer.target === desk.signer.pubkey;
    if (forUs) desk.tell(offer, reason);
    // A deliberate deviation from §6.7: the relay's rate is too low to answer everyone.
    const owesAnswer = forUs && !refuseAtDoor(offer, desk.door());
    if (refusal && owesAnswer && mayRefuse(desk, offer.id, refusal)) {
      sendFeedback(desk, offer, 'refusal', { reason: refusal, text: reason.sentence });
    }
  }

  #claim(job: Job, agent: AgentStatus, reason: Reason): void {
    const desk = this.#desk;
    const mints = claimableMints(job, desk.config().accepted_mints);
    const capabilities = desk.agents.capabilities();
    const claim = buildClaim(desk.party(), job, { mints, agent, capabilities });
    const destination = required(destinationFor(desk, job));
    const { id: offerId, buyer, amount } = job;
    desk.trades.open({
      offerId,
      buyer,
      amount,
      agentId: agent.id,
      creq: claim.creq,
      mints,
      destination,
    });
    desk.trades.note(offerId, reason.sentence);
    desk.outbox.withdraw(offerId, 'refusal');
    desk.outbox.queue(offerId, 'claim', claim, this.#claimExpiry(job, desk.clock.now()));
    desk.tell(job, reason);
    if (desk.onClaim) desk.store.afterCommit(desk.onClaim);
    // Taken now, so that the next offer in this transaction sees it gone.
    desk.slots.tryTake(offerId);
    desk.store.ifUndone(() => desk.slots.release(offerId));
  }

  /** V2.16: what cannot be fetched is not claimed. */
  async #fetch(job: Job): Promise<void> {
    const desk = this.#desk;
    if (!desk.slots.tryTake(job.id)) return;
    this.#fetches.set(job.id, 'running');
    try {
      const deadline = Math.min(deadlineMs(job), desk.clock.now() + FETCH_TIMEOUT_MS);
      const sources = required(sourcesOf(job, desk.party().gitBase));
      await desk.delivery.prefetch(sources, { deadline, signal: desk.stopping.signal });
      this.#fetches.set(job.id, 'done');
      desk.record(() => this.reconsider(job.id));
    } catch (error) {
      const reason = reasonOf(error);
      desk.record(() => {
        desk.offers.decide(job.id, { verdict: 'skipped', reason });
        desk.tell(job, reason);
      });
    }
    this.#fetches.delete(job.id);
    if (!desk.stopping.signal.aborted && !desk.trades.find(job.id)) desk.slots.release(job.id);
  }

  #claimExpiry(offer: Offer, claimedAt: number): number {
    const timeoutMs = this.#desk.config().seller.claim_award_timeout_secs * 1000;
    return Math.min(claimedAt + timeoutMs, deadlineMs(offer));
  }
}

function needsFetch({ lane, brief }: Job): boolean {
  return lane !== 'v1' && (brief.contribution !== undefined || brief.inputs.length > 0);
}
