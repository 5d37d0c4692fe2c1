// Stored offers under other terms. Nothing here reads the store or changes a setting.
import type { Outlook, Replay, Scenario, WhatIf } from '../../api/views/profit.ts';
import { count } from '../../platform/text.ts';
import { percent, sum } from './money.ts';
import { byProfit, meetsMargin } from './outlook.ts';

export interface StoredOffer {
  priceSats: number;
  /** One for each agent that could do it. */
  outlooks: Outlook[];
  /** How it turned out, if the seat did it. A cost that is not known is estimated. */
  result?: { agentId: string; keptUsd: number; costUsd?: number };
  /** The seat claimed it, and the buyer chose another or none. */
  lost?: boolean;
  won?: boolean;
}

const FEW_JOBS = 30;
const FEW_OFFERS = 100;

function valueOf(offer: StoredOffer, { marginPercent, agentId }: Scenario, winShare: number) {
  const allowed = offer.outlooks.filter((each) => (agentId ?? each.agentId) === each.agentId);
  const [best] = byProfit(allowed, (outlook) => outlook);
  if (!best || (marginPercent !== undefined && !meetsMargin(best, marginPercent))) return [];
  const { priceSats, result, lost, won } = offer;
  if (result?.agentId === best.agentId) {
    const { keptUsd, costUsd = best.spentUsd } = result;
    return [{ priceSats, known: true, keptUsd, costUsd }];
  }
  const chance = won ? 1 : Number(!lost) * winShare;
  const keptUsd = chance * best.keptUsd * best.paidChance;
  return [{ priceSats, known: false, keptUsd, costUsd: chance * best.spentUsd }];
}

export function replay(offers: StoredOffer[], scenario: Scenario, winShare: number): Replay {
  const taken = offers
    .filter(({ priceSats }) => priceSats >= scenario.rateSats)
    .flatMap((offer) => valueOf(offer, scenario, winShare));
  const keptUsd = sum(taken, (each) => each.keptUsd);
  const modelCostUsd = sum(taken, (each) => each.costUsd);
  const known = taken.filter((each) => each.known).length;
  const profitUsd = keptUsd - modelCostUsd;
  return { ...scenario, claimed: taken.length, known, keptUsd, modelCostUsd, profitUsd };
}

/** The least price to accept that would have made the most, if any makes something. */
export function bestFloor(jobs: { priceSats: number; profitUsd: number }[]): number | undefined {
  const dearestFirst = jobs.toSorted((a, b) => b.priceSats - a.priceSats);
  let best: { priceSats?: number; total: number } = { total: 0 };
  let total = 0;
  for (const [index, { priceSats, profitUsd }] of dearestFirst.entries()) {
    total += profitUsd;
    const lastAtItsPrice = dearestFirst[index + 1]?.priceSats !== priceSats;
    if (lastAtItsPrice && total > best.total) best = { priceSats, total };
  }
  return best.priceSats;
}

export function whatIf(
  offers: StoredOffer[],
  jobs: number,
  current: Scenario,
  asked: Scenario,
): WhatIf {
  const won = offers.filter((offer) => offer.won).length;
  const lost = offers.filter((offer) => offer.lost).length;
  const winShare = (won + 1) / (won + lost + 1);
  const floor = bestFloor(
    offers
      .flatMap((offer) => valueOf(offer, asked, winShare))
      .map(({ priceSats, keptUsd, costUsd }) => ({ priceSats, profitUsd: keptUsd - costUsd })),
  );
  const thin = jobs < FEW_JOBS || offers.length < FEW_OFFERS;
  return {
    offers: offers.length,
    jobs,
    winShare,
    current: replay(offers, current, winShare),
    asked: replay(offers, asked, winShare),
    suggested:
      floor === undefined ? undefined : replay(offers, { ...asked, rateSats: floor }, winShare),
    caution:
      `This rests on ${count(offers.length, 'offer')} and ${count(jobs, 'past job')}` +
      `${thin ? ', which is too few for more than a guess' : ''}. ` +
      `It assumes that ${percent(winShare)} of new claims are won, a slot is always free, and buyers offer what they did.`,
  };
}
