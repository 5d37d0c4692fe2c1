import * as z from 'zod/mini';
import type { ExchangeRate } from '../../api/views/profit.ts';
import type { Config } from '../../home/config/config.ts';
import { RATE_SOURCES } from '../../home/config/pricing.ts';
import type { Store } from '../../home/store/store.ts';
import type { Clock } from '../../platform/clock.ts';
import { messageOf, type Reason } from '../../platform/problem.ts';
import { requestJson } from '../../platform/request-json.ts';
import { count, dollars, oneLine } from '../../platform/text.ts';
import { dayOf } from './days.ts';

const DAY_MS = 86_400_000;
const STALE_DAYS = { fetched: 1, typed: 30 };
const [LOWEST_RATE, HIGHEST_RATE] = [1000, 100_000_000];
const FACT = 'pricing.rate';

interface Stored {
  usdPerBtc: number;
  at: number;
  origin: 'typed' | 'fetched';
  /** `usd_per_btc` as last seen, so that a new figure is noticed. */
  typed?: number;
}

const figure = z.pipe(z.union([z.number(), z.string()]), z.transform(Number));
const replies = [
  z.pipe(
    z.object({ data: z.object({ amount: figure }) }),
    z.transform(({ data }) => data.amount),
  ),
  z.pipe(
    z.object({ result: z.record(z.string(), z.object({ c: z.array(figure) })) }),
    z.transform(({ result }) => Object.values(result)[0]?.c[0]),
  ),
  z.pipe(
    z.object({ USD: figure }),
    z.transform(({ USD }) => USD),
  ),
] as const;

/** Reads an answer in the form of any of the named sources. */
export function rateIn(json: unknown): number | undefined {
  const rate = z.union(replies).safeParse(json).data ?? NaN;
  return rate >= LOWEST_RATE && rate <= HIGHEST_RATE ? rate : undefined;
}

/** A quarter at once, and a twentieth more for each day since, so that a true move gets through. */
export function isWildJump(from: number, to: number, elapsedMs: number): boolean {
  return Math.max(from / to, to / from) > 1.25 + (0.05 * Math.max(0, elapsedMs)) / DAY_MS;
}

interface Parts {
  store: Store;
  clock: Clock;
  config: () => Config;
}

export type ExchangeRates = ReturnType<typeof createExchangeRates>;

/** The newest of the operator's own figure and what their price source has said. */
export function createExchangeRates({ store, clock, config }: Parts) {
  let trouble: string | undefined;

  function latest(): Stored | undefined {
    const { usd_per_btc: typed, rate_source } = config().pricing;
    if (typed === undefined && !rate_source) return undefined;
    const stored = store.fact<Stored>(FACT);
    const holds = stored?.typed === typed && (rate_source || stored?.origin === 'typed');
    if (typed === undefined) return stored && { ...stored, typed };
    return holds ? stored : { usdPerBtc: typed, at: clock.now(), origin: 'typed', typed };
  }

  function save(rate: Stored): void {
    store.transaction(() => {
      store.setFact(FACT, rate);
      const sql = 'INSERT OR REPLACE INTO exchange_rates VALUES (?, ?)';
      store.run(sql, dayOf(rate.at), rate.usdPerBtc);
    });
  }

  function staleness({ at, origin }: Stored): Reason | undefined {
    const days = Math.floor((clock.now() - at) / DAY_MS);
    const limit = STALE_DAYS[config().pricing.rate_source ? 'fetched' : origin];
    if (days < limit) return undefined;
    return {
      code: 'rate_stale',
      sentence: `The exchange rate is ${count(days, 'day')} old.`,
      fix: "Enter today's rate in Settings, or as usd_per_btc under [pricing].",
    };
  }

  async function ask(source: string, signal: AbortSignal): Promise<number> {
    const url = new URL(RATE_SOURCES[source.toLowerCase()] ?? source);
    const { status, json } = await requestJson(url, { clock, signal, largestBytes: 65_536 });
    const rate = status === 200 ? rateIn(json) : undefined;
    if (rate === undefined) throw new Error(`its answer (status ${status}) holds no rate`);
    return rate;
  }

  return {
    usdPerBtc: () => latest()?.usdPerBtc,

    view(): ExchangeRate | undefined {
      const rate = latest();
      return rate && { usdPerBtc: rate.usdPerBtc, at: rate.at, origin: rate.origin };
    },

    warnings(): Reason[] {
      const rate = latest();
      const stale = rate && staleness(rate);
      const failing = config().pricing.rate_source && trouble;
      return [
        ...(stale ? [stale] : []),
        ...(failing ? [{ code: 'rate_source', sentence: failing }] : []),
      ];
    },

    /** Dates a figure that the operator has just set. */
    noteSettings(): void {
      const rate = latest();
      if (rate && JSON.stringify(rate) !== JSON.stringify(store.fact(FACT))) save(rate);
    },

    /** Asks the price source, if the operator has switched one on. Says whether that went well. */
    async refresh(signal: AbortSignal): Promise<boolean> {
      const { rate_source: source, usd_per_btc: typed } = config().pricing;
      if (!source) return true;
      try {
        const usdPerBtc = await ask(source, signal);
        signal.throwIfAborted();
        const last = latest();
        if (last && isWildJump(last.usdPerBtc, usdPerBtc, clock.now() - last.at)) {
          trouble = `The price source said ${dollars(usdPerBtc)}, too far from ${dollars(last.usdPerBtc)} to be believed, so it was ignored. If it is right, enter it as the rate.`;
          return true;
        }
        save({ usdPerBtc, at: clock.now(), origin: 'fetched', typed });
        trouble = undefined;
        return true;
      } catch (error) {
        trouble = `The price source could not be read: ${oneLine(messageOf(error), 120)}.`;
        return false;
      }
    },
  };
}
