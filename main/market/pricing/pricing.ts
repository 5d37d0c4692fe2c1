import type { AgentStatus } from '../../agents/agent.ts';
import type { Outlook } from '../../api/views/profit.ts';
import type { Config } from '../../home/config/config.ts';
import type { Store } from '../../home/store/store.ts';
import { type Clock, sleep } from '../../platform/clock.ts';
import type { Log } from '../../platform/log.ts';
import type { Reason } from '../../platform/problem.ts';
import { dollars } from '../../platform/text.ts';
import type { Job } from '../../protocol/job.ts';
import { createAgentBills } from './billing.ts';
import { traitsOf } from './cost-model.ts';
import { midnight } from './days.ts';
import { capUsdFor, type Estimator, fitEstimator, type PriceTerms } from './estimator.ts';
import { createExchangeRates } from './exchange-rate.ts';
import { readPastJobs } from './history.ts';
import { createMeter } from './meter.ts';
import { ModelCalls } from './model-calls.ts';
import { satsToUsd } from './money.ts';
import { costAt, ownPriceOf } from './price-table.ts';

const RATE_REFRESH_MS = 60 * 60_000;
const RATE_RETRY_MS = 60_000;
/** A delivery turns into an unpaid one with time alone. */
const REFIT_MS = 60_000;

export interface PricingParts {
  store: Store;
  clock: Clock;
  log: Log;
  config: () => Config;
  owesPlatformFee: () => boolean;
}

export type Pricing = ReturnType<typeof createPricing>;

/** What jobs cost, what offers are worth, and when to stop selling. */
export function createPricing(parts: PricingParts) {
  const { store, clock, config } = parts;
  const calls = new ModelCalls(store);
  const bills = createAgentBills(parts);
  const rates = createExchangeRates(parts);
  let fitted: { estimator: Estimator; mintFeeSats: number; at: number } | undefined;
  let followed: { source?: string; stop: AbortController } | undefined;

  store.onChange(({ topic }) => {
    if (topic === 'missions') fitted = undefined;
  });

  const usualUsd = (agentId: string) =>
    config().agents[agentId]?.usual_job_usd ?? config().pricing.usual_job_usd;

  function fit() {
    const now = clock.now();
    if (fitted && Math.abs(now - fitted.at) < REFIT_MS) return fitted;
    const fees = 'SELECT mint_fee_sats AS sats FROM wallet_credits ORDER BY id DESC LIMIT 50';
    const mintFeeSats =
      store.get<{ sats: number | null }>(`SELECT avg(sats) AS sats FROM (${fees})`)?.sats ?? 1;
    const estimator = fitEstimator(readPastJobs(store, now), usualUsd);
    return (fitted = { estimator, mintFeeSats, at: now });
  }

  const capTerms = (usdPerBtc: number) => ({
    usdPerBtc,
    stopLoss: config().pricing.stop_loss,
    rateSats: config().seller.rate_sats,
  });

  /** Undefined with no exchange rate, and so in every home that has no `[pricing]`. */
  function weigher(): ((job: Job, agent: AgentStatus) => Outlook | undefined) | undefined {
    const usdPerBtc = rates.usdPerBtc();
    if (usdPerBtc === undefined) return undefined;
    const { estimator, mintFeeSats } = fit();
    const terms: PriceTerms = {
      ...capTerms(usdPerBtc),
      mintFeeSats,
      owesPlatformFee: parts.owesPlatformFee(),
      isMetered: (agentId) => bills.billingOf(agentId) === 'metered',
    };
    return (job, { id, model }) => estimator.outlook(traitsOf(job), { agentId: id, model }, terms);
  }

  /** The price and the cap of a mission that is sold, at the rate of its claim. */
  function saleOf(missionId: string) {
    const sale = store.get<{ priceSats: number; rate: number | null }>(
      `SELECT amount AS priceSats, usd_per_btc AS rate FROM turns
         LEFT JOIN claim_estimates ON claim_estimates.offer_id = turns.id WHERE mission_id = ?`,
      missionId,
    );
    if (!sale) return undefined;
    const { priceSats } = sale;
    const rate = sale.rate ?? rates.usdPerBtc();
    if (rate === undefined) return { priceSats };
    return {
      priceSats,
      priceUsd: satsToUsd(priceSats, rate),
      capUsd: capUsdFor(priceSats, capTerms(rate)),
    };
  }

  /** Counts payments that have arrived, so the seat goes on by itself if one makes up the loss. */
  function lossLimitReached(): Reason | undefined {
    const limit = config().pricing.daily_loss_limit_usd;
    if (limit === undefined) return undefined;
    const today = midnight(clock.now());
    const sql = `SELECT total(price_sats - mint_fee_sats - platform_fee_sats) AS sats
      FROM wallet_credits WHERE at >= ?`;
    const keptSats = store.get<{ sats: number }>(sql, today)?.sats ?? 0;
    const loss = calls.spentOnSellingSince(today) - satsToUsd(keptSats, rates.usdPerBtc() ?? 0);
    if (loss < limit) return undefined;
    return {
      code: 'loss_limit',
      sentence: `Today's loss has reached your limit of ${dollars(limit)}, so the seat takes no new work.`,
      fix: 'Wait for midnight, or raise daily_loss_limit_usd.',
    };
  }

  function lacksRate(): boolean {
    const { stop_loss, min_margin_percent, daily_loss_limit_usd } = config().pricing;
    const guarded = (stop_loss ?? min_margin_percent ?? daily_loss_limit_usd) !== undefined;
    return guarded && rates.usdPerBtc() === undefined;
  }

  function priceWhatWasUnknown(): void {
    for (const { agentId, model } of calls.unpriced()) {
      const price = ownPriceOf(model ?? undefined, config().pricing.models);
      const billing = config().agents[agentId]?.billing ?? 'metered';
      if (billing !== 'metered') calls.fillIn(agentId, model, () => 0);
      else if (price) calls.fillIn(agentId, model, (tokens) => costAt(price, tokens));
    }
  }

  function applySettings(): void {
    fitted = undefined;
    rates.noteSettings();
    bills.bookSubscriptions();
    priceWhatWasUnknown();
    store.changed('profit');
  }

  async function keepRateFresh(signal: AbortSignal): Promise<never> {
    for (;;) {
      const answered = await rates.refresh(signal);
      signal.throwIfAborted();
      store.changed('profit');
      await sleep(clock, answered ? RATE_REFRESH_MS : RATE_RETRY_MS, signal);
    }
  }

  function followRateSource(): void {
    const source = config().pricing.rate_source;
    if (followed && followed.source === source) return;
    followed?.stop.abort();
    followed = { source, stop: new AbortController() };
    if (source) keepRateFresh(followed.stop.signal).catch(() => {});
  }

  calls.closeInterrupted();

  return {
    meter: createMeter({ ...parts, calls, bills, capOf: (id) => saleOf(id)?.capUsd }),
    calls,
    bills,
    rates,
    estimator: () => fit().estimator,
    usualUsd,
    weigher,
    saleOf,
    lossLimitReached,
    lacksRate,
    applySettings,

    /** Call inside the claim's transaction. */
    recordClaim(job: Job, outlook: Outlook | undefined): void {
      const { kind, taskBytes, repository = null } = traitsOf(job);
      store.run(
        'INSERT OR REPLACE INTO claim_estimates VALUES (?, ?, ?, ?, ?, ?)',
        job.id,
        kind,
        taskBytes,
        repository,
        rates.usdPerBtc() ?? null,
        outlook ? JSON.stringify(outlook) : null,
      );
    },

    outlookAtClaim(offerId: string): Outlook | undefined {
      const sql = 'SELECT outlook FROM claim_estimates WHERE offer_id = ? AND outlook NOT NULL';
      const row = store.get<{ outlook: string }>(sql, offerId);
      return row && (JSON.parse(row.outlook) as Outlook);
    },

    /** Revenue is worth what it was when it arrived. */
    recordPayment(offerId: string): void {
      const sql =
        'UPDATE claim_estimates SET usd_per_btc = coalesce(?, usd_per_btc) WHERE offer_id = ?';
      store.run(sql, rates.usdPerBtc() ?? null, offerId);
      store.changed('profit');
    },

    /** Only a seat that runs asks the price source. Call again when the settings change. */
    followRateSource,

    stop(): void {
      followed?.stop.abort();
      followed = undefined;
    },
  };
}
