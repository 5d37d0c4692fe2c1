// Everything that can be read without the key, also from a read-only store.
import type { Clock } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Config } from '../home/config/config.ts';
import type { Store } from '../home/store/store.ts';
import { ledgerAsCsv } from './csv.ts';
import { feeInDoubt } from './imported.ts';
import { configuredMints, mintsInUse } from './known-mints.ts';
import { expiredSats, haltReason } from './proof-store.ts';
import { Transfers, viewOf } from './transfers.ts';
import type {
  Balance,
  DayEarnings,
  HeldPayment,
  JobDescription,
  JobPayment,
  LedgerRow,
  Page,
  Transfer,
} from '../api/views/wallet.ts';

export const FEE_OWED = 'wallet.fee_owed_sats';
export const TROUBLE = { fee: 'wallet.fee_trouble', sweep: 'wallet.sweep_trouble' };

const PAGE_ROWS = 100;
const NEWEST_FIRST = 'id < ? ORDER BY id DESC LIMIT ?';
const CREDITS = `SELECT id, offer_id AS offerId, at, mint, price_sats AS priceSats,
  mint_fee_sats AS mintFeeSats, platform_fee_sats AS platformFeeSats,
  price_sats - mint_fee_sats - platform_fee_sats AS keptSats FROM wallet_credits`;

export interface BooksOptions {
  store: Store;
  config: () => Config;
  clock: Clock;
  describeJob?: (offerId: string) => JobDescription | undefined;
}

export type Books = ReturnType<typeof openBooks>;

export function feeOwed(store: Store): number {
  return store.fact<number>(FEE_OWED) ?? 0;
}

export function openBooks({ store, config, clock, describeJob }: BooksOptions) {
  const transfers = new Transfers(store, clock);
  const bounds = ({ before = Number.MAX_SAFE_INTEGER, limit = PAGE_ROWS }: Page) => [before, limit];
  const sum = (rows: string, ...values: string[]) =>
    store.get<{ sats: number }>(`SELECT total(sats) AS sats FROM ${rows}`, ...values)?.sats ?? 0;
  const credits = (clause: string, ...values: (string | number)[]): LedgerRow[] =>
    store
      .all<LedgerRow>(`${CREDITS} ${clause}`, ...values)
      .map((row) => ({ ...row, ...describeJob?.(row.offerId) }));
  const withJob = <Row extends { offerId?: string }>(row: Row) => {
    const job = row.offerId === undefined ? undefined : describeJob?.(row.offerId);
    return job ? { ...row, offerId: job.offerId ?? row.offerId, job } : row;
  };

  return {
    balance(): Balance {
      const configured = configuredMints(config());
      const mints = mintsInUse(store, config()).map((url) => {
        const expired = expiredSats(store, clock, url);
        const halted = haltReason(store, url);
        return {
          url,
          sats: sum('wallet_proofs WHERE mint = ? AND reserved_by IS NULL', url) - expired,
          configured: configured.includes(url),
          ...(expired > 0 && { expiredSats: expired }),
          ...(halted && { halted }),
        };
      });
      const inDoubt = feeInDoubt(store);
      return {
        totalSats: mints.reduce((total, { sats }) => total + sats, 0),
        mints,
        incomingSats: sum("wallet_transfers WHERE state = 'pending' AND sealed NOT NULL"),
        outgoingSats: sum(
          "wallet_proofs JOIN (SELECT id FROM wallet_transfers WHERE state = 'pending') ON id = reserved_by",
        ),
        heldSats: sum("wallet_transfers WHERE state = 'held' AND terms ->> 'unit' = 'sat'"),
        feeOwedSats: feeOwed(store),
        ...(inDoubt > 0 && { feeInDoubtSats: inDoubt }),
        halted: haltReason(store),
        feeTrouble: store.fact<Reason>(TROUBLE.fee),
        sweepTrouble: store.fact<Reason>(TROUBLE.sweep),
      };
    },

    transfer: (id: number) => viewOf(transfers.get(id)),

    transfers(page: Page = {}): Transfer[] {
      return transfers
        .where(`state != 'held' AND ${NEWEST_FIRST}`, ...bounds(page))
        .map(viewOf)
        .map(withJob);
    },

    /** All that has arrived for a job, whatever became of it. Oldest first. */
    paymentsFor(offerId: string): JobPayment[] {
      const condition = `kind = 'payment' AND offer_id = ? AND terms ->> 'payer' = ? ORDER BY id`;
      return transfers
        .where(condition, offerId, describeJob?.(offerId)?.buyer ?? '')
        .map((payment) => ({ ...viewOf(payment), held: payment.state === 'held' }));
    },

    heldPayments(page: Page = {}): HeldPayment[] {
      const configured = configuredMints(config());
      return transfers
        .where(`state = 'held' AND ${NEWEST_FIRST}`, ...bounds(page))
        .map(({ id, mint, sats, at, offerId, terms, reason }) => ({
          id,
          payer: terms.payer ?? '',
          mint: oneLine(mint),
          mintConfigured: configured.includes(mint),
          sats,
          unit: terms.unit ?? '',
          offerId,
          at,
          reason: reason as Reason,
        }))
        .map(withJob);
    },

    ledger: (page: Page = {}) => credits(`WHERE ${NEWEST_FIRST}`, ...bounds(page)),
    ledgerCsv: () => ledgerAsCsv(credits('ORDER BY id')),
    creditFor: (offerId: string) => credits('WHERE offer_id = ?', offerId).at(0),

    /** Oldest first, ending today. */
    earningsByDay(days: number): DayEarnings[] {
      const today = new Date(clock.now());
      const midnight = (daysAgo: number) =>
        new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo);
      return Array.from({ length: days }, (_, index) => {
        const [start, end] = [midnight(days - 1 - index), midnight(days - 2 - index)];
        const totals = store.get<Omit<DayEarnings, 'day'>>(
          `SELECT count(*) AS jobs, total(priceSats) AS priceSats, total(keptSats) AS keptSats
           FROM (${CREDITS}) WHERE at >= ? AND at < ?`,
          start.getTime(),
          end.getTime(),
        );
        // Sweden writes dates as ISO 8601 does.
        return { day: start.toLocaleDateString('sv-SE'), ...totals } as DayEarnings;
      });
    },
  };
}
