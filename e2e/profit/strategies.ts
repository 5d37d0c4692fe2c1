// Runs a made-up market through the seat's own admission rule and estimator.
import { decide } from '../../main/market/admission.ts';
import { traitsOf } from '../../main/market/pricing/cost-model.ts';
import { fitEstimator } from '../../main/market/pricing/estimator.ts';
import { JOBS_REMEMBERED } from '../../main/market/pricing/history.ts';
import { satsToUsd } from '../../main/market/pricing/money.ts';
import { platformFeeOn } from '../../main/wallet/platform-fee.ts';
import { testConfig } from '../support/config.ts';
import { USD_PER_BTC } from './market.ts';

const AGENT = { id: 'agent', state: 'healthy' };
const MINT_FEE_SATS = 1;
const STARTING_FIGURE_USD = 1;
/** A job's outcome is learnt only after this many further offers, and then in batches of as many. */
const DELAY = 10;
const { seller: DEFAULTS } = testConfig({
  seller: { claim_open_pool: true, max_unpaid_sats_strangers: 0 },
});

function offerOf({ kind, taskBytes, repository, buyer, priceSats }) {
  const brief = {
    task: 'x'.repeat(taskBytes),
    inputs: [],
    wants: { capabilities: [] },
    contribution: repository && { cloneUrl: repository },
  };
  const [isContribution, acceptsInline] = [kind === 'change', kind === 'answer'];
  return {
    buyer,
    amount: priceSats,
    deadline: 1,
    event: { created_at: 0 },
    isContribution,
    acceptsInline,
    brief,
  };
}

function endOf(job) {
  if (job.fails) return { end: 'failed', failure: 'agent_error', costUsd: job.costUsd };
  return { end: job.pays ? 'paid' : 'unpaid', costUsd: job.costUsd };
}

function sell(market, { seller, marginPercent }) {
  const terms = {
    usdPerBtc: USD_PER_BTC,
    rateSats: seller.rate_sats,
    owesPlatformFee: true,
    mintFeeSats: MINT_FEE_SATS,
    isMetered: () => true,
  };
  const done = [];
  const owed = new Map();
  let estimator;
  let buyer;
  const situation = {
    self: 'seat',
    now: 0,
    terms: { ...DEFAULTS, ...seller },
    safeForStrangers: true,
    agents: [AGENT],
    capabilities: [],
    slotFree: true,
    mintUsable: () => true,
    obstacle: () => undefined,
    exposure: () => owed.get(buyer) ?? 0,
    lapsedClaims: () => 0,
    profit: {
      marginPercent,
      outlook: (offer) => estimator?.outlook(traitsOf(offer), { agentId: AGENT.id }, terms),
      reserveReached: () => undefined,
    },
  };
  let profitUsd = 0;
  for (const [index, { job, offer }] of market.entries()) {
    if (marginPercent !== undefined && index % DELAY === 0) {
      const known = done.filter((past) => past.index < index - DELAY).slice(-JOBS_REMEMBERED);
      estimator = fitEstimator(known, () => STARTING_FIGURE_USD);
    }
    buyer = job.buyer;
    const { verdict, outlook } = decide(offer, situation);
    if (verdict !== 'claim') continue;
    const result = endOf(job);
    const keptSats = job.priceSats - platformFeeOn(job.priceSats) - MINT_FEE_SATS;
    profitUsd += (result.end === 'paid' ? satsToUsd(keptSats, USD_PER_BTC) : 0) - result.costUsd;
    if (result.end === 'unpaid') owed.set(buyer, (owed.get(buyer) ?? 0) + job.priceSats);
    done.push(
      outlook && {
        ...traitsOf(offer),
        agentId: AGENT.id,
        index,
        ...result,
        estimate: outlook.cost,
      },
    );
  }
  return { profitUsd, done };
}

/** It is tried with the cap on unpaid work and without, and is given the better of the two. */
function bestFixedPrice(market) {
  const profits = [...new Set(market.map(({ job }) => job.priceSats))].flatMap((rate_sats) => {
    const dearEnough = market.filter(({ job }) => job.priceSats >= rate_sats);
    return [DEFAULTS.max_unpaid_sats, 0].map(
      (max_unpaid_sats) => sell(dearEnough, { seller: { rate_sats, max_unpaid_sats } }).profitUsd,
    );
  });
  return Math.max(...profits);
}

export function compareStrategies(jobs) {
  const market = jobs.map((job) => ({ job, offer: offerOf(job) }));
  const uncapped = { rate_sats: 0, max_unpaid_sats: 0 };
  const { profitUsd, done } = sell(market, { seller: { rate_sats: 0 }, marginPercent: 0 });
  const inRange = done.filter(
    ({ estimate, costUsd }) => estimate.lowUsd <= costUsd && costUsd <= estimate.highUsd,
  );
  return {
    everythingUsd: sell(market, { seller: uncapped }).profitUsd,
    fixedUsd: bestFixedPrice(market),
    estimatesUsd: profitUsd,
    uncappedUsd: sell(market, { seller: uncapped, marginPercent: 0 }).profitUsd,
    inRange: inRange.length / done.length,
  };
}
