import type { BuyerHistory } from './buyer-limits.ts';
import type { SeatContext } from './context.ts';
import { OWED, UNPAID_SATS } from './trades.ts';

export type BuyerHistoryParts = Pick<SeatContext, 'store' | 'clock' | 'config' | 'trades'>;

const HOUR_MS = 60 * 60_000;
// A delivery stays payable for this long. An older debt counts only against its own buyer.
const PAYABLE_MS = 7 * 24 * HOUR_MS;
// A job that was written to fail costs as much as one that is never paid.
const FAILED_LATELY = `state = 'failed' AND mission_id NOT NULL AND claimed_at > :yesterday`;

export function buyerHistoryOf(
  { store, clock, config, trades }: BuyerHistoryParts,
  buyer: string,
): BuyerHistory {
  const number = (sql: string, values: Record<string, string | number>) =>
    store.get<{ n: number }>(sql, values)?.n ?? 0;
  const named = config().seller.accept_offers_only_from;
  const yesterday = clock.now() - 24 * HOUR_MS;
  const failedSats = () =>
    number(`SELECT total(amount) AS n FROM turns WHERE buyer = :buyer AND ${FAILED_LATELY}`, {
      buyer,
      yesterday,
    });
  return {
    exposure: () => trades.exposureTo(buyer) + (named.includes(buyer) ? 0 : failedSats()),
    strangersExposure: () =>
      number(
        `SELECT total(${UNPAID_SATS}) AS n FROM turns
         WHERE (state IN ('claimed', 'awarded') OR (state IN ${OWED} AND delivered_at > :since)
             OR (${FAILED_LATELY}))
           AND buyer NOT IN (SELECT value FROM json_each(:named))`,
        {
          since: clock.now() - PAYABLE_MS,
          yesterday,
          named: JSON.stringify(named),
        },
      ),
    lapsedClaims: () =>
      number(
        `SELECT count(*) AS n FROM trades
         WHERE buyer = :buyer
           AND (state = 'released' AND reason ->> 'code' = 'not_awarded'
             -- Nobody else can win an offer that is addressed to this seat.
             OR state = 'lost' AND (SELECT targeted FROM offers WHERE id = offer_id))
           AND claimed_at > max(:since, (SELECT coalesce(max(claimed_at), 0) FROM trades
                                         WHERE buyer = :buyer AND award_id NOT NULL))`,
        { buyer, since: clock.now() - HOUR_MS },
      ),
    openClaims: () =>
      number(`SELECT count(*) AS n FROM trades WHERE buyer = :buyer AND state = 'claimed'`, {
        buyer,
      }),
  };
}
