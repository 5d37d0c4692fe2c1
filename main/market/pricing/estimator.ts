import type { Outlook } from '../../api/views/profit.ts';
import { platformFeeOn } from '../../wallet/platform-fee.ts';
import { type CostModel, fitCostModel, type JobTraits, type Worker } from './cost-model.ts';
import { costSamples, outcomes, type PastJob } from './history.ts';
import { satsToUsd } from './money.ts';
import { fitOdds } from './odds.ts';
import { outlookOf } from './outlook.ts';

/** The operator's terms and the market's, as they are when an offer is weighed. */
export interface PriceTerms {
  usdPerBtc: number;
  stopLoss?: number;
  /** The seat's own price, which stands in for that of a free job. */
  rateSats: number;
  owesPlatformFee: boolean;
  mintFeeSats: number;
  isMetered: (agentId: string) => boolean;
}

export interface Estimator {
  costOf: CostModel;
  /** Undefined while there is neither a history nor a starting figure. */
  outlook(job: JobTraits, worker: Worker, terms: PriceTerms): Outlook | undefined;
}

export function capUsdFor(
  priceSats: number,
  { stopLoss, rateSats, usdPerBtc }: Pick<PriceTerms, 'stopLoss' | 'rateSats' | 'usdPerBtc'>,
): number | undefined {
  const sats = priceSats || rateSats;
  return stopLoss && sats ? stopLoss * satsToUsd(sats, usdPerBtc) : undefined;
}

/** Pure: the seat and the simulated market both use this. */
export function fitEstimator(
  history: PastJob[],
  usualUsd: (agentId: string) => number | undefined,
): Estimator {
  const costOf = fitCostModel(costSamples(history), usualUsd);
  const oddsOf = fitOdds(outcomes(history));
  return {
    costOf,
    outlook(job, worker, terms) {
      const { agentId } = worker;
      const { priceSats } = job;
      const cost = terms.isMetered(agentId) ? costOf(job, worker) : 'none';
      return (
        cost &&
        outlookOf({
          agentId,
          priceSats,
          cost,
          feeSats: terms.mintFeeSats + (terms.owesPlatformFee ? platformFeeOn(priceSats) : 0),
          usdPerBtc: terms.usdPerBtc,
          odds: oddsOf(job, agentId),
          capUsd: capUsdFor(priceSats, terms),
        })
      );
    },
  };
}
