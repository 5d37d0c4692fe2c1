import * as z from 'zod/mini';
import { id, nothing, pageSize, takes, text, whole } from '../request.ts';
import type { MarketOverview, OfferDetail, OfferRow } from '../views/market.ts';

const query = z.strictObject({
  search: z.optional(text(500)),
  verdict: z.optional(z.enum(['claimed', 'waiting', 'skipped', 'unreadable'])),
  state: z.optional(z.enum(['held_in_review', 'rejected', 'failed'])),
  before: z.optional(whole),
  limit: pageSize,
});
// A blocked buyer stays on the list of allowed ones, so `unblocked` gives back what they were.
const standing = z.strictObject({
  buyer: id,
  standing: z.enum(['named', 'blocked', 'unblocked', 'stranger']),
});

export const offerRequests = {
  offers: takes(query).gives<OfferRow[]>(),
  offer: takes(id).gives<OfferDetail | null>(),
  market: takes(nothing).gives<MarketOverview>(),
  claimOffer: takes(id).gives(),
  skipOffer: takes(id).gives(),
  /** After the reviewer failed or was silent. */
  reviewOfferAgain: takes(id).gives(),
  /** It takes no further turn. One that is under way is still delivered. */
  endSession: takes(id).gives(),
  /** Those who are named or blocked, as hex keys. */
  buyerLists: takes(nothing).gives<{ named: string[]; blocked: string[] }>(),
  setStanding: takes(standing).gives(),
};
