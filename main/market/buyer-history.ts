import type { BuyerHistory } from './buyer-limits.ts';
import type { SeatContext } from './context.ts';
import { OWED, UNPAID_SATS } from './trades.ts';

export type BuyerHistoryParts = Pick<SeatContext, 'store' | 'clock' | 'config' | 'trades'>;

const HOUR_MS = 60 * 60_000;
// A delivery stays payable for this long. An older debt counts only against its own buyer.
const PAYABLE_MS = 7 * 24 * HOUR_MS;

export function buyerHistoryOf(
  { store, clock, config, trades }: BuyerHistoryParts,
  buyer: string,
): BuyerHistory {
  const number = (sql: string, values: Record<string, string | number>) =>
    store.get<{ n: number }>(sql, values)?.n ?? 0;
  return {
    exposure: () => trades.exposureTo(buyer),
    strangersExposure: () =>
      number(
        `SELECT total(${UNPAID_SATS}) AS n FROM trades
         WHERE (state IN ('claimed', 'awarded') OR (state IN ${OWED} AND delivered_at > :since))
           AND buyer NOT IN (SELECT value FROM json_each(:named))`,
        {
          since: clock.now() - PAYABLE_MS,
          named: JSON.stringify(config().seller.accept_offers_only_from),
        },
      ),
    lapsedClaims: () =>
      number(
        `SELECT count(*) AS n FROM trades
         WHERE buyer = :buyer AND state = 'released' AND reason ->> 'code' = 'not_awarded'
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
