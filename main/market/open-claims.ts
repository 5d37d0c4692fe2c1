import { isNamed } from './buyer-limits.ts';
import type { Claims } from './claims.ts';
import type { SeatContext } from './context.ts';
import type { Trade } from './trades.ts';

type OpenClaimParts = Pick<
  SeatContext,
  'store' | 'clock' | 'config' | 'slots' | 'offers' | 'trades' | 'record'
>;

// A buyer who means to award does so within seconds.
const TIME_TO_AWARD_MS = 15_000;

const BLOCKED = { code: 'withdrawn', sentence: 'The seller has withdrawn its claim.' };
const SLOT_NEEDED = {
  code: 'not_awarded',
  sentence: 'No award came, and another job needed the slot, so the claim was released.',
};

/** Lets go of the claims of blocked buyers, and of a stranger's that keeps a named buyer waiting. */
export function releaseUnwantedClaims(context: OpenClaimParts, claims: Claims): void {
  const terms = context.config().seller;
  const open = context.trades.inState('claimed');
  const release = ({ offerId }: Trade, reason: typeof BLOCKED) => {
    const offer = context.offers.find(offerId);
    if (offer) context.record(() => claims.release(offer, 'released', reason));
  };
  for (const trade of open) if (terms.blocked_buyers.includes(trade.buyer)) release(trade, BLOCKED);

  const idle = open.find(
    ({ buyer, claimedAt }) =>
      !isNamed(buyer, terms) && context.clock.now() - claimedAt >= TIME_TO_AWARD_MS,
  );
  if (idle && context.slots.free === 0 && namedBuyerWaits(context)) release(idle, SLOT_NEEDED);
}

function namedBuyerWaits({ store, clock, config }: OpenClaimParts): boolean {
  const sql = `SELECT 1 FROM offers
    WHERE verdict = 'waiting' AND decision ->> 'code' = 'at_capacity' AND deadline > ?
      AND buyer IN (SELECT value FROM json_each(?))`;
  const named = JSON.stringify(config().seller.accept_offers_only_from);
  return store.get(sql, clock.now(), named) !== undefined;
}

/** The same order otherwise. */
export function namedBuyersFirst(
  { store, config }: Pick<SeatContext, 'store' | 'config'>,
  offerIds: string[],
): string[] {
  const sql = `SELECT id FROM offers
    WHERE verdict = 'waiting' AND buyer IN (SELECT value FROM json_each(?))`;
  const named = JSON.stringify(config().seller.accept_offers_only_from);
  const first = new Set(store.all<{ id: string }>(sql, named).map(({ id }) => id));
  return offerIds.toSorted((one, other) => Number(first.has(other)) - Number(first.has(one)));
}
