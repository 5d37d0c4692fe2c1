// What can be read without the key, also from a read-only store.
import { ENTRY_COLUMNS } from '../../api/profit-columns.ts';
import type { ProfitBooks, ProfitEntry, ProfitGlance } from '../../api/views/profit.ts';
import type { Config } from '../../home/config/config.ts';
import type { Store } from '../../home/store/store.ts';
import type { Clock } from '../../platform/clock.ts';
import { toCsv } from '../../platform/csv.ts';
import type { Reason } from '../../platform/problem.ts';
import { count, oneLine } from '../../platform/text.ts';
import { midnight } from './days.ts';
import { readEntries } from './entries.ts';
import { createExchangeRates } from './exchange-rate.ts';
import { lossWarning, totalOf } from './sums.ts';

const WARNING_DAYS = 7;

interface Parts {
  store: Store;
  clock: Clock;
  config: () => Config;
}

/** `days` ends today; absent means all time. */
export function openProfitBooks(parts: Parts, rates = createExchangeRates(parts)) {
  const { store, clock } = parts;

  function entries(days?: number): ProfitEntry[] {
    const since = days ? midnight(clock.now(), 1 - days) : 0;
    return readEntries(store, since, clock.now(), rates.usdPerBtc());
  }

  return {
    entries,

    books(days?: number): ProfitBooks {
      const all = entries(days);
      const warnings = [...rates.warnings(), ...gapsIn(all)];
      return { totals: totalOf(all), entries: all, rate: rates.view(), warnings };
    },

    /** Oldest first, as books are kept. */
    csv: (days?: number) => toCsv(ENTRY_COLUMNS, entries(days).toReversed()),

    glance(): ProfitGlance {
      const losing = lossWarning(entries(WARNING_DAYS), WARNING_DAYS);
      return {
        today: totalOf(entries(1)),
        usdPerBtc: rates.usdPerBtc(),
        warnings: [...(losing ? [losing] : []), ...rates.warnings()],
      };
    },
  };
}

/** What the sums leave out, or only approximate. */
function gapsIn(entries: ProfitEntry[]): Reason[] {
  const gaps: Reason[] = [];
  const incomplete = entries.filter(({ unknownCosts }) => unknownCosts > 0);
  const unpriced = incomplete.filter(({ tokens }) => tokens > 0);
  if (unpriced.length > 0) {
    const names = new Set(unpriced.map(({ model, agentId }) => model ?? `the agent "${agentId}"`));
    gaps.push({
      code: 'unknown_price',
      sentence: `Some costs are unknown and not in these sums: ${oneLine([...names].join(', '), 200)}.`,
      fix: 'Give the model a price, or say how the agent is billed, in Settings or config.toml.',
    });
  }
  const uncounted = incomplete.filter(({ tokens }) => tokens === 0);
  if (uncounted.length > 0) {
    const names = [...new Set(uncounted.map(({ agentId }) => `"${agentId}"`))].join(', ');
    const sentence = `The agent ${oneLine(names, 200)} did not say what some of its work cost, so that is not in these sums.`;
    gaps.push({ code: 'unknown_cost', sentence });
  }
  const earned = entries.filter(({ revenueSats }) => revenueSats > 0);
  if (earned.some(({ usdPerBtc }) => usdPerBtc === undefined)) {
    gaps.push({
      code: 'no_rate',
      sentence: 'No exchange rate is set, so revenue and profit are unknown in dollars.',
      fix: 'Set it in Settings, or as usd_per_btc under [pricing].',
    });
  }
  const early = earned.filter(({ rateOf }) => rateOf === 'today').length;
  if (early > 0) {
    const sentence = `Today's rate is used for ${count(early, 'payment')} from before any rate was known.`;
    gaps.push({ code: 'todays_rate', sentence });
  }
  return gaps;
}
