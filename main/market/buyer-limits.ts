// How much of the seat's work and slots a buyer may have before they have paid or awarded.
import type { SellerConfig } from '../api/views/config.ts';
import type { Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { Offer } from '../protocol/job.ts';

const STRANGERS_CAP_FACTOR = 3;
const MOST_LAPSED_CLAIMS = 3;

/** A buyer's record with this seat. Each part is asked for only when its rule is reached. */
export interface BuyerHistory {
  /** Sats of claimed, running and unpaid work, and of a stranger's jobs that failed in the last day. */
  exposure: () => number;
  /** The same for all strangers together, since a new key costs nothing. */
  strangersExposure: () => number;
  /** Claims of the last hour that they let lapse, since they last awarded one. */
  lapsedClaims: () => number;
  openClaims: () => number;
}

export function isNamed(buyer: string, terms: SellerConfig): boolean {
  return terms.accept_offers_only_from.includes(buyer);
}

export function whyOverCap(
  { buyer, amount }: Pick<Offer, 'buyer' | 'amount'>,
  terms: SellerConfig,
  history: BuyerHistory,
): Reason | undefined {
  const named = isNamed(buyer, terms);
  const cap = named ? terms.max_unpaid_sats_named : terms.max_unpaid_sats;
  if (cap > 0 && history.exposure() + amount > cap) {
    const sentence = `With it, this buyer's unpaid work would pass your cap of ${count(cap, 'sat')}.`;
    return { code: 'unpaid_cap', sentence };
  }
  const total = terms.max_unpaid_sats_strangers ?? STRANGERS_CAP_FACTOR * terms.max_unpaid_sats;
  if (named || total === 0 || history.strangersExposure() + amount <= total) return undefined;
  const sentence = `With it, the unpaid work of all strangers would pass your cap of ${count(total, 'sat')}.`;
  return { code: 'strangers_cap', sentence };
}

/** A claim holds a slot until it lapses, so a stranger who awards none gets fewer, and then none. */
export function whyNoFurtherClaim(
  buyer: string,
  terms: SellerConfig,
  history: BuyerHistory,
): Reason | undefined {
  const lapsed = isNamed(buyer, terms) ? 0 : history.lapsedClaims();
  if (lapsed === 0 || (lapsed < MOST_LAPSED_CLAIMS && history.openClaims() === 0)) return undefined;
  const outcome = lapsed < MOST_LAPSED_CLAIMS ? 'one claim at a time' : 'none for up to an hour';
  const sentence = `This buyer let ${count(lapsed, 'claim')} lapse, so they get ${outcome}.`;
  return { code: 'lapsed_claims', sentence };
}
