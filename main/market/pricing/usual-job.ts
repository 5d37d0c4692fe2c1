import type { UsualJob } from '../../api/views/profit.ts';
import { type CostSample, spreadAround } from './cost-model.ts';
import { sum } from './money.ts';
import { costRange } from './outlook.ts';
import { loadPriceTable, type OwnPrices } from './price-table.ts';

const ENOUGH_JOBS = 5;
/** A guess at a job of ordinary size: so many calls, each of which reads a cached conversation. */
const USUAL_CALLS = 30;
const USUAL_CALL = { input: 500, output: 600, cacheRead: 45_000, cacheWrite: 2000 };

interface Evidence {
  samples: CostSample[];
  ownFigure?: number;
  ownPrices: OwnPrices;
  now: number;
}

/** From the agent's own jobs once there are a few, else the operator's figure, else the model's price. */
export async function usualJobOf(
  agent: Pick<UsualJob, 'agentId' | 'model' | 'billing'>,
  { samples, ownFigure, ownPrices, now }: Evidence,
): Promise<UsualJob> {
  const { agentId, model } = agent;
  const costs = samples
    .filter((sample) => sample.agentId === agentId && (model ?? sample.model) === sample.model)
    .map(({ costUsd }) => costUsd)
    .sort((a, b) => a - b);
  const jobs = costs.length;
  if (jobs >= ENOUGH_JOBS) {
    const at = (share: number) => costs[Math.floor(jobs * share)] ?? 0;
    const cost = { lowUsd: at(0.1), meanUsd: sum(costs, Number) / jobs, highUsd: at(0.9) };
    return { ...agent, jobs, basis: 'history', cost };
  }
  if (ownFigure)
    return { ...agent, jobs, basis: 'operator', cost: costRange(spreadAround(ownFigure)) };
  const perCall =
    model && (await loadPriceTable())({ model, at: now, tokens: USUAL_CALL }, ownPrices);
  const cost = perCall ? costRange(spreadAround(perCall * USUAL_CALLS)) : undefined;
  return { ...agent, jobs, basis: 'table', cost };
}
