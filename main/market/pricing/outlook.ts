// What an offer is expected to bring in, and the rule that admission applies to it.
import type { AgentStatus } from '../../agents/agent.ts';
import type { Reason } from '../../platform/problem.ts';
import type { Job } from '../../protocol/job.ts';
import type { Outlook } from '../../api/views/profit.ts';
import { count, dollars } from '../../platform/text.ts';
import type { CostSpread } from './cost-model.ts';
import { percent, satsToUsd } from './money.ts';
import type { Odds } from './odds.ts';

/** What admission asks of pricing. */
export interface ProfitTerms {
  outlook: (job: Job, agent: AgentStatus) => Outlook | undefined;
  marginPercent?: number;
  /** Why a subscription's agent may take no further job just now. */
  reserveReached: (agentId: string) => Reason | undefined;
}

export interface OutlookTerms {
  agentId: string;
  priceSats: number;
  feeSats: number;
  usdPerBtc: number;
  /** `none` for an agent that costs nothing more by the job. */
  cost: CostSpread | 'none';
  odds: Odds;
  capUsd?: number;
}

/** The range leaves out a tenth of jobs at each end. */
const RANGE_DEVIATIONS = 1.2816;

/** The normal distribution's share below `z`, to within 0.0002. */
const shareBelow = (z: number) => 1 / (1 + Math.exp(-1.5976 * z - 0.070566 * z ** 3));

export function costRange({ logMedian, logDeviation }: CostSpread) {
  return {
    lowUsd: Math.exp(logMedian - RANGE_DEVIATIONS * logDeviation),
    meanUsd: Math.exp(logMedian + logDeviation ** 2 / 2),
    highUsd: Math.exp(logMedian + RANGE_DEVIATIONS * logDeviation),
  };
}

/** A cap cuts the dear jobs' cost short, and those jobs then earn nothing. */
function underCap(cost: CostSpread, capUsd: number | undefined) {
  const { meanUsd } = costRange(cost);
  if (capUsd === undefined) return { finished: 1, spentUsd: meanUsd };
  const z = (Math.log(capUsd) - cost.logMedian) / cost.logDeviation;
  const finished = shareBelow(z);
  const spentUsd = meanUsd * shareBelow(z - cost.logDeviation) + capUsd * (1 - finished);
  return { finished, spentUsd };
}

export function outlookOf(terms: OutlookTerms): Outlook {
  const { agentId, priceSats, feeSats, usdPerBtc, cost, odds, capUsd } = terms;
  const { finished, spentUsd } =
    cost === 'none' ? { finished: 1, spentUsd: 0 } : underCap(cost, capUsd);
  const keptUsd = satsToUsd(Math.max(0, priceSats - feeSats), usdPerBtc);
  const paidChance = finished * odds.delivered * odds.paid;
  return {
    agentId,
    priceUsd: satsToUsd(priceSats, usdPerBtc),
    keptUsd,
    paidChance,
    cost: cost === 'none' ? { lowUsd: 0, meanUsd: 0, highUsd: 0 } : costRange(cost),
    spentUsd,
    profitUsd: keptUsd * paidChance - spentUsd,
    jobs: cost === 'none' ? undefined : cost.jobs,
  };
}

export function meetsMargin({ profitUsd, priceUsd }: Outlook, marginPercent: number): boolean {
  return profitUsd >= (priceUsd * marginPercent) / 100;
}

export function explainShortfall(outlook: Outlook, marginPercent: number): string {
  const { priceUsd, keptUsd, paidChance, cost, spentUsd, profitUsd, jobs } = outlook;
  const basis = jobs ? `from ${count(jobs, 'job')}` : 'from your starting figure';
  const range = `${dollars(cost.lowUsd)} to ${dollars(cost.highUsd)} to finish, ${basis}`;
  return (
    `Its expected profit is ${dollars(profitUsd)}, below your margin of ${marginPercent}% of ${dollars(priceUsd)}: ` +
    `${dollars(keptUsd)} kept after fees, ${percent(paidChance)} likely to be finished and paid, ` +
    `less ${dollars(spentUsd)} of model cost${jobs === undefined ? '' : ` (${range})`}.`
  );
}

/** The best expected profit. One that is unknown comes last, and a tie keeps the given order. */
export function byProfit<Item>(
  items: Item[],
  outlook: (item: Item) => Outlook | undefined,
): Item[] {
  return items
    .map((item) => ({ item, profit: outlook(item)?.profitUsd ?? -Number.MAX_VALUE }))
    .sort((a, b) => b.profit - a.profit)
    .map(({ item }) => item);
}
