import { type CsvColumns, toCsv } from '../platform/csv.ts';
import type { LedgerRow } from '../api/views/wallet.ts';

const COLUMNS: CsvColumns<LedgerRow> = {
  paid_at: (row) => new Date(row.at).toISOString(),
  offer_id: (row) => row.offerId,
  buyer: (row) => row.buyer,
  title: (row) => row.title,
  mint: (row) => row.mint,
  price_sats: (row) => row.priceSats,
  mint_fee_sats: (row) => row.mintFeeSats,
  platform_fee_sats: (row) => row.platformFeeSats,
  kept_sats: (row) => row.keptSats,
  model_cost_usd: (row) => row.modelCostUsd,
};

export const ledgerAsCsv = (rows: LedgerRow[]) => toCsv(COLUMNS, rows);
