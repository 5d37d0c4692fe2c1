import type { Store } from '../home/store/store.ts';

const BASIS_POINTS = 1000;

/** V2.21: on the price, not on what the mint leaves of it. */
export const platformFeeOn = (priceSats: number) => Math.floor((priceSats * BASIS_POINTS) / 10_000);

/**
 * Paying the fee clears all that is owed, though the unused Lightning reserve comes back. That part
 * never left the wallet, so it is taken off the fees of the latest payments that were covered.
 */
export function returnUnspentFee(store: Store, unspentSats: number, paidAt: number): void {
  const latest = `SELECT id, platform_fee_sats AS sats FROM wallet_credits
    WHERE platform_fee_sats > 0 ORDER BY at <= ? DESC, id DESC LIMIT ?`;
  let left = unspentSats;
  for (const { id, sats } of store.all<{ id: number; sats: number }>(
    latest,
    paidAt,
    Math.max(0, left),
  )) {
    const back = Math.min(left, sats);
    store.run('UPDATE wallet_credits SET platform_fee_sats = ? WHERE id = ?', sats - back, id);
    left -= back;
  }
}
