// What other areas show about a trade. Plain queries, so that a read-only store is enough.
import type { Store } from '../home/store/store.ts';
import type { JobDescription } from '../api/views/wallet.ts';
import type { TradeState } from './views.ts';

export function describeTrade(
  store: Store,
  turnId: string,
): { state: TradeState; paidSats?: number } | undefined {
  const sql = 'SELECT state, amount FROM turns WHERE id = ?';
  const turn = store.get<{ state: TradeState; amount: number }>(sql, turnId);
  return turn && { state: turn.state, ...(turn.state === 'paid' && { paidSats: turn.amount }) };
}

interface JobRow {
  offerId: string;
  number: number;
  buyer: string;
  name: string | null;
  title: string;
  cost: number | null;
}

export function describeJob(store: Store, turnId: string): JobDescription | undefined {
  const sql = `SELECT offer_id AS offerId, number, offers.buyer, title, (
      SELECT iif(sum(unpriced_calls) = 0, total(known_usd), NULL)
      FROM missions JOIN job_costs ON job_id = missions.id WHERE turn_id = turns.id
    ) AS cost, (SELECT name FROM profiles WHERE pubkey = offers.buyer) AS name
    FROM turns JOIN offers ON offers.id = offer_id WHERE turns.id = ?`;
  const job = store.get<JobRow>(sql, turnId);
  if (!job) return undefined;
  const { offerId, number, buyer, name, title, cost } = job;
  const laterTurn = number > 1 && { offerId, turn: number };
  return {
    buyer,
    buyerName: name || undefined,
    title,
    modelCostUsd: cost ?? undefined,
    ...laterTurn,
  };
}

/** Undefined until the turn is delivered, since nothing is owed before. */
export function debtTermsOf(
  store: Store,
  turnId: string,
): { buyer: string; priceSats: number } | undefined {
  const sql = `SELECT buyer, amount AS priceSats FROM turns
    WHERE id = ? AND delivered_at NOT NULL AND amount > 0`;
  return store.get(sql, turnId);
}
