// Totals over entries. Nothing here reads the store.
import type { Accuracy, ProfitEntry, ProfitGroup, Sums } from '../../api/views/profit.ts';
import type { Reason } from '../../platform/problem.ts';
import { count, dollars } from '../../platform/text.ts';
import { knownCost } from './entries.ts';
import { groupBy, sum } from './money.ts';

/** With no rate set, a seat is said to lose only if even this one would not cover its costs. */
const GENEROUS_USD_PER_BTC = 250_000;
/** A new seat has paid for a probe or two, which is no news. */
const LEAST_IDLE_LOSS_USD = 1;

export function totalOf(entries: ProfitEntry[]): Sums & { jobs: number } {
  const total = (key: keyof Sums) => sum(entries, (entry) => entry[key] ?? 0);
  const valued = entries.every(({ revenueUsd }) => revenueUsd !== undefined);
  const modelCostUsd = knownCost(total('modelCostUsd'), total('unknownCosts'));
  const keptUsd = total('revenueUsd') - total('feesUsd');
  return {
    jobs: entries.filter(({ missionId, offerId }) => missionId ?? offerId).length,
    revenueSats: total('revenueSats'),
    feeSats: total('feeSats'),
    keptSats: total('keptSats'),
    revenueUsd: valued ? total('revenueUsd') : undefined,
    feesUsd: valued ? total('feesUsd') : undefined,
    modelCostUsd,
    profitUsd: valued && modelCostUsd !== undefined ? keptUsd - modelCostUsd : undefined,
    unknownCosts: total('unknownCosts'),
  };
}

/** The most profitable first. */
export function totalsBy(
  entries: ProfitEntry[],
  keyOf: (entry: ProfitEntry) => string,
): ProfitGroup[] {
  return [...groupBy(entries, keyOf)]
    .map(([key, group]) => ({ key, ...totalOf(group) }))
    .sort((a, b) => (b.profitUsd ?? 0) - (a.profitUsd ?? 0) || b.revenueSats - a.revenueSats);
}

const isSettled = ({ outcome }: ProfitEntry) =>
  outcome !== 'running' && outcome !== 'awaiting_payment';

export function worstLosses(entries: ProfitEntry[], most: number): ProfitEntry[] {
  const loss = ({ profitUsd, modelCostUsd = 0, keptSats }: ProfitEntry) =>
    profitUsd === undefined ? modelCostUsd - (keptSats * GENEROUS_USD_PER_BTC) / 1e8 : -profitUsd;
  return entries
    .filter((entry) => entry.offerId && isSettled(entry) && loss(entry) > 0)
    .sort((a, b) => loss(b) - loss(a))
    .slice(0, most);
}

/** An estimate is of the cost to finish, so only finished jobs of known cost can judge it. */
export function accuracyOf(entries: ProfitEntry[]): Accuracy | undefined {
  const judged = entries.flatMap(({ estimate, modelCostUsd: actual, unknownCosts, outcome }) =>
    estimate?.meanUsd && actual && !unknownCosts && outcome !== 'running' && outcome !== 'failed'
      ? [{ ...estimate, actual }]
      : [],
  );
  if (judged.length === 0) return undefined;
  const factors = judged
    .map(({ meanUsd, actual }) => Math.max(meanUsd / actual, actual / meanUsd))
    .sort((a, b) => a - b);
  return {
    jobs: judged.length,
    withinRange: judged.filter((job) => job.lowUsd <= job.actual && job.actual <= job.highUsd)
      .length,
    estimatedUsd: sum(judged, ({ meanUsd }) => meanUsd),
    actualUsd: sum(judged, ({ actual }) => actual),
    usualFactor: factors[Math.floor(factors.length / 2)] ?? 1,
  };
}

/** Leaves out the operator's own missions, and jobs that may yet be paid. */
export function lossWarning(entries: ProfitEntry[], days: number): Reason | undefined {
  const selling = entries.filter((entry) => entry.kind !== 'local' && isSettled(entry));
  const { jobs, keptSats, modelCostUsd, profitUsd } = totalOf(selling);
  if (!modelCostUsd || (jobs === 0 && modelCostUsd < LEAST_IDLE_LOSS_USD)) return undefined;
  const facts = `In the last ${count(days, 'day')} it kept ${count(keptSats, 'sat')} after fees, and its model cost was ${dollars(modelCostUsd)}`;
  if (profitUsd !== undefined) {
    if (profitUsd >= 0) return undefined;
    return {
      code: 'losing_money',
      sentence: `The seat is losing money. ${facts}: a loss of ${dollars(-profitUsd)}.`,
      fix: 'Raise your price, or set a minimum margin and a stop-loss.',
    };
  }
  const breakEven = Math.round((modelCostUsd * 1e8) / keptSats);
  const onlyIf = ` That pays only if a bitcoin is worth more than $${breakEven.toLocaleString('en-US')}.`;
  const losing = breakEven > GENEROUS_USD_PER_BTC;
  return {
    code: losing ? 'losing_money' : 'no_rate',
    sentence: `${losing ? 'The seat is losing money.' : 'The seat may be losing money.'} ${facts}.${onlyIf}`,
    fix: 'Set the exchange rate and a stop-loss, in Settings or under [pricing].',
  };
}
