// Runs a made-up market through the seat's own admission rule and estimator.
import { decide } from '../../main/market/admission.ts';
import { traitsOf } from '../../main/market/pricing/cost-model.ts';
import { capUsdFor, fitEstimator } from '../../main/market/pricing/estimator.ts';
import { JOBS_REMEMBERED } from '../../main/market/pricing/history.ts';
import { satsToUsd } from '../../main/market/pricing/money.ts';
import { platformFeeOn } from '../../main/wallet/platform-fee.ts';
import { testConfig } from '../support/config.ts';
import { USD_PER_BTC } from './market.ts';

/** A seat's `max_unpaid_sats`. The default also refuses any one job above it. */
export const UNPAID_CAPS = { Default: testConfig().seller.max_unpaid_sats, None: 0 };

const AGENT = { id: 'agent', state: 'healthy' };
const MINT_FEE_SATS = 1;
const STARTING_FIGURE_USD = 1;
const SET_UP_STOP_LOSS = 2;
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

function endOf(job, capUsd = Infinity) {
  if (job.costUsd > capUsd) return { end: 'failed', failure: 'cost_cap', costUsd: capUsd };
  if (job.fails) return { end: 'failed', failure: 'agent_error', costUsd: job.costUsd };
  return { end: job.pays ? 'paid' : 'unpaid', costUsd: job.costUsd };
}

function sell(market, { seller, marginPercent, stopLoss }) {
  const terms = {
    usdPerBtc: USD_PER_BTC,
    stopLoss,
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
    swarmObjection: () => undefined,
    reviewObjection: () => undefined,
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
    const result = endOf(job, capUsdFor(job.priceSats, terms));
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

function bestFixedPrice(market, max_unpaid_sats) {
  const profits = [...new Set(market.map(({ job }) => job.priceSats))].map((rate_sats) => {
    const dearEnough = market.filter(({ job }) => job.priceSats >= rate_sats);
    return sell(dearEnough, { seller: { rate_sats, max_unpaid_sats } }).profitUsd;
  });
  return Math.max(...profits);
}

/** Every strategy runs under the same cap on a buyer's unpaid work. */
export function compareStrategies(jobs, max_unpaid_sats) {
  const market = jobs.map((job) => ({ job, offer: offerOf(job) }));
  const seller = { rate_sats: 0, max_unpaid_sats };
  const { profitUsd, done } = sell(market, { seller, marginPercent: 0 });
  const inRange = done.filter(
    ({ estimate, costUsd }) => estimate.lowUsd <= costUsd && costUsd <= estimate.highUsd,
  );
  return {
    everythingUsd: sell(market, { seller }).profitUsd,
    fixedUsd: bestFixedPrice(market, max_unpaid_sats),
    estimatesUsd: profitUsd,
    stopLossUsd: sell(market, { seller, marginPercent: 0, stopLoss: SET_UP_STOP_LOSS }).profitUsd,
    inRange: inRange.length / done.length,
  };
}
