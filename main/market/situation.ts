import { unixNow } from '../platform/clock.ts';
import { problemFrom, type Reason } from '../platform/problem.ts';
import { deliveryRemote } from '../home/config/market-addresses.ts';
import { claimableMints } from '../protocol/claim.ts';
import { destinationOf } from '../protocol/destination.ts';
import { isPrivate, type Offer, type Parsed } from '../protocol/job.ts';
import { readTradeEvent } from '../protocol/trade-event.ts';
import type { Situation } from './admission.ts';
import { buyerHistoryOf } from './buyer-history.ts';
import type { SeatContext } from './context.ts';
import { reviewObjection } from './offer-reviews.ts';
import { profitTermsOf } from './pricing/seat-pricing.ts';
import { swarmObjection } from './swarms/tasks.ts';

export type SituationParts = Pick<
  SeatContext,
  | 'store'
  | 'clock'
  | 'signer'
  | 'config'
  | 'agents'
  | 'wallet'
  | 'checks'
  | 'trades'
  | 'events'
  | 'holds'
  | 'offers'
  | 'party'
  | 'buyerPolicy'
  | 'pricing'
  | 'swarms'
>;

const SETTLING = new Set(['award', 'accept', 'receipt']);

/** Gathers the facts that admission decides on. */
export function situationOf(
  context: SituationParts,
  offer: Offer,
  known: Pick<Situation, 'catchingUp' | 'slotFree'>,
): Situation {
  const { agents, config, wallet } = context;
  return {
    ...context.buyerPolicy(),
    ...known,
    now: unixNow(context.clock),
    choice: context.offers.choiceFor(offer.id),
    wasWaiting: context.offers.isWaiting(offer.id),
    taken: context.events.following(offer.id, offer.buyer).some((event) => {
      const read = readTradeEvent(event, offer);
      return read.ok && SETTLING.has(read.value.type);
    }),
    agents: agents.statuses(),
    capabilities: agents.capabilities(),
    profit: profitTermsOf(context),
    hold: context.holds.current,
    mintUsable: () =>
      claimableMints(offer, config().accepted_mints).length > 0 &&
      !wallet.cannotCoverMintFee(offer.amount),
    obstacle: () => obstacleTo(context, offer),
    swarmObjection: () => swarmObjection(context, offer),
    reviewObjection: () => reviewObjection(context, offer),
    ...buyerHistoryOf(context, offer.buyer),
  };
}

export function destinationFor(context: SituationParts, offer: Offer) {
  const remote = deliveryRemote(context.config(), context.signer.pubkey);
  return destinationOf(offer, { remote, gitBase: context.party().gitBase });
}

/** For what admission has already found to be sound. */
export function required<T>(parsed: Parsed<T>): T {
  if (parsed.ok) return parsed.value;
  throw problemFrom(parsed.violation);
}

function obstacleTo(context: SituationParts, offer: Offer): Reason | undefined {
  if (isPrivate(offer.lane) && !context.party().servicePubkey) {
    return {
      code: 'privacy_unset',
      sentence: "It is a private job, and this relay's service key is not known.",
      fix: 'Set privacy.service_pubkey in config.toml.',
    };
  }
  const destination = destinationFor(context, offer);
  if (!destination.ok) return destination.violation;
  if (context.trades.holdsRef(destination.value)) {
    return { code: 'ref_taken', sentence: 'Its delivery branch already belongs to another job.' };
  }
  if (offer.checksEnv === undefined || mayGoUnchecked(context, offer)) return undefined;
  const lack = context.checks.whyUnavailable(offer.checksEnv);
  if (!lack || offer.lane === 'v1') return lack;
  const choice = 'To take such jobs without their checks, switch on seller.accept_unchecked_jobs.';
  return { ...lack, fix: lack.fix ? `${lack.fix} ${choice}` : choice };
}

/** V2.19: no v2 buyer verifies declared checks. */
export function mayGoUnchecked({ config }: Pick<SeatContext, 'config'>, offer: Offer): boolean {
  return offer.lane !== 'v1' && config().seller.accept_unchecked_jobs;
}
