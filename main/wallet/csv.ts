import { oneLine } from '../platform/text.ts';
import type { LedgerRow } from '../api/views/wallet.ts';

const COLUMNS: Record<string, (row: LedgerRow) => string | number | undefined> = {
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

// A spreadsheet runs a cell that starts with one of these. Where the list separator is a
// semicolon it also starts a cell after each semicolon, whatever the quotes say.
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(value: string | number | undefined): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${oneLine(value).replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}

/** The byte-order mark makes Excel read it as UTF-8. */
export function ledgerAsCsv(rows: LedgerRow[]): string {
  const lines = rows.map((row) => Object.values(COLUMNS).map((read) => cell(read(row))));
  return `\uFEFF${[Object.keys(COLUMNS), ...lines].map((cells) => `${cells.join(',')}\r\n`).join('')}`;
}
