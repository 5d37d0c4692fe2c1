// What an imported seat has still to learn from its mints, as the store records it.
import type { Reason } from '../platform/problem.ts';
import type { Config } from '../home/config/config.ts';
import type { Store } from '../home/store/store.ts';
import { configuredMints, rememberMint } from './known-mints.ts';
import type { TransferRecord } from './transfers.ts';

const IMPORTED = 'wallet.estate';
const FEE_IN_DOUBT = 'wallet.fee_in_doubt';
/** A delivery stays payable for seven days. */
const CLAIMS_PERIOD_MS = 8 * 86_400_000;

export const BROUGHT: Reason = {
  code: 'imported',
  sentence: 'It came with the imported seat, and is counted once its mint has answered.',
};

export const REDEEMED_EARLIER = {
  code: 'redeemed_earlier',
  sentence: 'An earlier copy of this seat redeemed it.',
};

interface Imported {
  /** Mints that have not been recounted since the import. */
  uncounted: string[];
  /** Until then, a payment for a job that this store never knew is the earlier seat's due. */
  until?: number;
  /** The copy that it came from went on running. */
  fromBackup?: boolean;
  /** Jobs whose payment the earlier copy cannot have seen. */
  deliveredHere?: string[];
}

/** `chosen` are the mints that the operator of the imported seat chose to use. */
export function recordImport(store: Store, config: Config, chosen: string[] = []): void {
  store.transaction(() => {
    for (const mint of [...configuredMints(config), ...chosen]) rememberMint(store, mint, true);
    const sql = 'SELECT url FROM wallet_mints WHERE trusted OR booked_sats != 0 ORDER BY url';
    store.setFact(IMPORTED, { uncounted: store.all<{ url: string }>(sql).map(({ url }) => url) });
  });
}

/** The period runs from the first start, which may be long after the import. */
export function startImportPeriod(store: Store, now: number): void {
  const imported = store.fact<Imported>(IMPORTED);
  if (imported && !imported.until)
    store.setFact(IMPORTED, { ...imported, until: now + CLAIMS_PERIOD_MS });
}

export function isInImportPeriod(store: Store, now: number): boolean {
  return now < importPeriodEnd(store);
}

export function recordDelivery(store: Store, offerId: string, now: number): void {
  const imported = store.fact<Imported>(IMPORTED);
  if (!imported || !isInImportPeriod(store, now)) return;
  const deliveredHere = [...(imported.deliveredHere ?? []), offerId];
  store.setFact(IMPORTED, { ...imported, deliveredHere });
}

/** Whether the earlier copy could have seen a payment. The date alone is the sender's word. */
export function isBeforeImport(store: Store, { at, terms, offerId = '' }: TransferRecord): boolean {
  if (at >= importPeriodEnd(store)) return false;
  if (store.fact<Imported>(IMPORTED)?.deliveredHere?.includes(offerId)) return false;
  const sentAt = terms.sentAt ? terms.sentAt * 1000 : at;
  return sentAt < importPeriodEnd(store) - CLAIMS_PERIOD_MS;
}

export function importPeriodEnd(store: Store): number {
  const imported = store.fact<Imported>(IMPORTED);
  return imported ? (imported.until ?? Number.MAX_SAFE_INTEGER) : 0;
}

export function uncountedMints(store: Store): string[] {
  return store.fact<Imported>(IMPORTED)?.uncounted ?? [];
}

export function markCounted(store: Store, mint: string): void {
  const imported = store.fact<Imported>(IMPORTED);
  if (!imported?.uncounted.includes(mint)) return;
  store.setFact(IMPORTED, {
    ...imported,
    uncounted: imported.uncounted.filter((url) => url !== mint),
  });
}

/** The condition on `wallet_transfers` for what is redeemed unasked. It takes `importPeriodEnd`. */
export const INHERITED = `state = 'held' AND at < ? AND terms ->> 'unit' = 'sat'
  AND reason ->> 'code' IN ('unknown_job', '${BROUGHT.code}')`;

export function mintsToSettle(store: Store): string[] {
  const owed = store.all<{ mint: string }>(
    `SELECT DISTINCT mint FROM wallet_transfers JOIN wallet_mints ON url = mint
     WHERE trusted AND ${INHERITED}`,
    importPeriodEnd(store),
  );
  return [...new Set([...uncountedMints(store), ...owed.map(({ mint }) => mint)])];
}

/** The earlier copy went on after the backup, and may have paid the fee that the backup owes. */
export function recordBackupImport(store: Store, feeOwedSats: number): void {
  store.setFact(IMPORTED, { ...store.fact<Imported>(IMPORTED), fromBackup: true });
  doubtFee(store, feeOwedSats);
}

/** It may also have paid the fee on a job whose payment it saw. */
export function doubtFeeIfSeenBefore(store: Store, payment: TransferRecord, sats: number): void {
  const wentOn = store.fact<Imported>(IMPORTED)?.fromBackup;
  const redeemedEarlier = payment.reason?.code === REDEEMED_EARLIER.code;
  if (sats === 0 || !(wentOn || redeemedEarlier) || !isBeforeImport(store, payment)) return;
  // With no `afterTransfer`, only the operator can lift this doubt.
  store.setFact(FEE_IN_DOUBT, { sats: feeInDoubt(store) + sats });
}

export function doubtFee(store: Store, sats: number): void {
  const last = store.get<{ id: number | null }>('SELECT max(id) AS id FROM wallet_transfers');
  store.setFact(FEE_IN_DOUBT, sats > 0 ? { sats, afterTransfer: last?.id ?? 0 } : undefined);
}

/** A payment that was under way in the backup has gone through, which settles that much. */
export function lessenDoubt(store: Store, transferId: number, sats: number): void {
  const doubt = store.fact<{ sats: number; afterTransfer?: number }>(FEE_IN_DOUBT);
  if (!doubt || transferId > (doubt.afterTransfer ?? 0)) return;
  store.setFact(
    FEE_IN_DOUBT,
    doubt.sats > sats ? { ...doubt, sats: doubt.sats - sats } : undefined,
  );
}

export function feeInDoubt(store: Store): number {
  return store.fact<{ sats: number }>(FEE_IN_DOUBT)?.sats ?? 0;
}

/** If every mint has been recounted and nothing was spent since the backup, the fee is still owed. */
export function clearDoubtIfUnspent(store: Store): void {
  const doubt = store.fact<{ afterTransfer?: number }>(FEE_IN_DOUBT);
  if (doubt?.afterTransfer === undefined || uncountedMints(store).length > 0) return;
  const sql = `SELECT 1 FROM wallet_transfers WHERE id > ? AND kind IN ('spent_elsewhere', 'restore')`;
  if (!store.get(sql, doubt.afterTransfer)) doubtFee(store, 0);
}
