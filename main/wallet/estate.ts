// What an imported seat has still to learn from its mints, as the store records it.
import type { Reason } from '../platform/problem.ts';
import type { Config } from '../home/config/config.ts';
import type { Store } from '../home/store/store.ts';
import { configuredMints, rememberMint } from './known-mints.ts';

const ESTATE = 'wallet.estate';
/** A delivery stays payable for seven days. */
const CLAIMS_PERIOD_MS = 8 * 86_400_000;

export const BROUGHT: Reason = {
  code: 'imported',
  sentence: 'It came with the imported seat, and is counted once its mint has answered.',
};

interface Estate {
  /** Mints that have not been recounted since the import. */
  uncounted: string[];
  /** Until then, a payment for a job that this store never knew is the earlier seat's due. */
  until?: number;
}

/** `chosen` are the mints that the operator of the imported seat chose to use. */
export function openEstate(store: Store, config: Config, chosen: string[] = []): void {
  store.transaction(() => {
    for (const mint of [...configuredMints(config), ...chosen]) rememberMint(store, mint, true);
    const sql = 'SELECT url FROM wallet_mints WHERE trusted OR booked_sats != 0 ORDER BY url';
    store.setFact(ESTATE, { uncounted: store.all<{ url: string }>(sql).map(({ url }) => url) });
  });
}

/** The period runs from the first start, which may be long after the import. */
export function startEstatePeriod(store: Store, now: number): void {
  const estate = store.fact<Estate>(ESTATE);
  if (estate && !estate.until) store.setFact(ESTATE, { ...estate, until: now + CLAIMS_PERIOD_MS });
}

export function isInheriting(store: Store, now: number): boolean {
  return now < inheritsUntil(store);
}

export function inheritsUntil(store: Store): number {
  const estate = store.fact<Estate>(ESTATE);
  return estate ? (estate.until ?? Number.MAX_SAFE_INTEGER) : 0;
}

export function uncountedMints(store: Store): string[] {
  return store.fact<Estate>(ESTATE)?.uncounted ?? [];
}

export function markCounted(store: Store, mint: string): void {
  const estate = store.fact<Estate>(ESTATE);
  if (!estate?.uncounted.includes(mint)) return;
  store.setFact(ESTATE, { ...estate, uncounted: estate.uncounted.filter((url) => url !== mint) });
}

/** The condition on `wallet_transfers` for what is redeemed unasked. It takes `inheritsUntil`. */
export const INHERITED = `state = 'held' AND at < ? AND terms ->> 'unit' = 'sat'
  AND reason ->> 'code' IN ('unknown_job', '${BROUGHT.code}')`;

export function mintsWithEstate(store: Store): string[] {
  const owed = store.all<{ mint: string }>(
    `SELECT DISTINCT mint FROM wallet_transfers JOIN wallet_mints ON url = mint
     WHERE trusted AND ${INHERITED}`,
    inheritsUntil(store),
  );
  return [...new Set([...uncountedMints(store), ...owed.map(({ mint }) => mint)])];
}
