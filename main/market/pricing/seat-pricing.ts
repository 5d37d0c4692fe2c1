// Where pricing meets the seat: what admission is told, the order of offers, and the holds.
import type { AgentPool, AgentStatus } from '../../agents/agent.ts';
import type { Outlook } from '../../api/views/profit.ts';
import type { Config } from '../../home/config/config.ts';
import type { Job, Offer } from '../../protocol/job.ts';
import { hasBrief } from '../../protocol/offer.ts';
import { unmetWant } from '../../protocol/wants.ts';
import type { Holds } from '../holds.ts';
import type { Offers } from '../offers.ts';
import { byProfit, type ProfitTerms } from './outlook.ts';
import type { Pricing } from './pricing.ts';

export interface SeatPricingParts {
  pricing: Pricing;
  config: () => Config;
  agents: Pick<AgentPool, 'statuses' | 'capabilities'>;
}

export function profitTermsOf({ pricing, config }: SeatPricingParts): ProfitTerms {
  return {
    outlook: (job, agent) => pricing.weigher()?.(job, agent),
    marginPercent: config().pricing.min_margin_percent,
    reserveReached: pricing.bills.reserveReached,
  };
}

/** Gives each agent's outlook for a job, best first. Undefined with no exchange rate. */
export function outlooksFor({ pricing, agents }: Omit<SeatPricingParts, 'config'>) {
  const weigh = pricing.weigher();
  if (!weigh) return undefined;
  const fits = (job: Job, agent: AgentStatus) =>
    !unmetWant(job.brief.wants, agent, agents.capabilities());
  return (offer: Offer | undefined): Outlook[] => {
    if (!offer || !hasBrief(offer)) return [];
    const outlooks = agents
      .statuses()
      .flatMap((agent) => (fits(offer, agent) && weigh(offer, agent)) || []);
    return byProfit(outlooks, (outlook) => outlook);
  };
}

/** With no exchange rate the order stays as it is. */
export function mostProfitableFirst(
  parts: SeatPricingParts & { offers: Offers },
  offerIds: string[],
): string[] {
  const outlooks = offerIds.length > 1 && outlooksFor(parts);
  return outlooks ? byProfit(offerIds, (id) => outlooks(parts.offers.find(id))[0]) : offerIds;
}

export function refreshPricingHolds({
  pricing,
  agents,
  holds,
}: SeatPricingParts & { holds: Holds }): void {
  const loss = pricing.lossLimitReached();
  holds.set('loss_limit', loss !== undefined, loss);
  holds.set('no_rate', pricing.lacksRate());
  const reserves = agents
    .statuses()
    .filter(({ state }) => state === 'healthy')
    .map(({ id }) => pricing.bills.reserveReached(id));
  holds.set('usage_reserve', reserves.length > 0 && reserves.every(Boolean), reserves[0]);
}
