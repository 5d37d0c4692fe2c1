// What other areas show about a trade. Plain queries, so that a read-only store is enough.
import type { Store } from '../home/store/store.ts';
import type { JobDescription } from '../api/views/wallet.ts';
import type { TradeState } from './views.ts';

export function describeTrade(
  store: Store,
  offerId: string,
): { state: TradeState; paidSats?: number } | undefined {
  const sql = 'SELECT state, amount FROM trades WHERE offer_id = ?';
  const trade = store.get<{ state: TradeState; amount: number }>(sql, offerId);
  return trade && { state: trade.state, ...(trade.state === 'paid' && { paidSats: trade.amount }) };
}

export function describeJob(store: Store, offerId: string): JobDescription | undefined {
  const sql = `SELECT offers.buyer, title, (
      SELECT iif(sum(unpriced_calls) = 0, total(known_usd), NULL)
      FROM missions JOIN job_costs ON job_id = missions.id WHERE missions.offer_id = trades.offer_id
    ) AS cost, (SELECT name FROM profiles WHERE pubkey = offers.buyer) AS name
    FROM trades JOIN offers ON id = offer_id WHERE offer_id = ?`;
  const job = store.get<{ buyer: string; title: string; cost: number | null; name: string | null }>(
    sql,
    offerId,
  );
  return (
    job && {
      buyer: job.buyer,
      buyerName: job.name || undefined,
      title: job.title,
      modelCostUsd: job.cost ?? undefined,
    }
  );
}

/** Undefined until the job is delivered, since nothing is owed before. */
export function debtTermsOf(
  store: Store,
  offerId: string,
): { buyer: string; priceSats: number } | undefined {
  const sql = `SELECT buyer, amount AS priceSats FROM trades
    WHERE offer_id = ? AND delivered_at NOT NULL AND amount > 0`;
  return store.get(sql, offerId);
}
