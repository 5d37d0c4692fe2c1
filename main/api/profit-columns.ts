import type { ProfitEntry } from './views/profit.ts';
import type { CsvColumns } from '../platform/csv.ts';

/** A millionth of a dollar is finer than any call's price, and hides the noise of binary sums. */
export const rounded = (usd: number | undefined) =>
  usd === undefined ? undefined : Number(usd.toFixed(6));

/** The CSV's columns, and the fields of a job in `boxseat profit --json`. */
export const ENTRY_COLUMNS: CsvColumns<ProfitEntry> = {
  day: ({ day }) => day,
  at: ({ at }) => new Date(at).toISOString(),
  kind: ({ kind }) => kind,
  outcome: ({ outcome }) => outcome,
  title: ({ title }) => title,
  mission_id: ({ missionId }) => missionId,
  offer_id: ({ offerId }) => offerId,
  buyer: ({ buyer }) => buyer,
  agent: ({ agentId }) => agentId,
  model: ({ model }) => model,
  calls: ({ calls }) => calls,
  estimated_calls: ({ estimatedCalls }) => estimatedCalls,
  tokens: ({ tokens }) => tokens,
  price_sats: ({ priceSats }) => priceSats,
  revenue_sats: ({ revenueSats }) => revenueSats,
  fees_sats: ({ feeSats }) => feeSats,
  kept_sats: ({ keptSats }) => keptSats,
  usd_per_btc: ({ usdPerBtc }) => usdPerBtc,
  rate_of: ({ rateOf }) => rateOf,
  revenue_usd: ({ revenueUsd }) => rounded(revenueUsd),
  fees_usd: ({ feesUsd }) => rounded(feesUsd),
  model_cost_usd: ({ modelCostUsd }) => rounded(modelCostUsd),
  profit_usd: ({ profitUsd }) => rounded(profitUsd),
  cost_complete: ({ unknownCosts }) => unknownCosts === 0,
};
