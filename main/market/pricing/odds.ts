// How often jobs are delivered and paid. Each share starts from the wider one and moves with its
// own record, so that a single job never reads as 0% or 100%.
import type { JobTraits } from './cost-model.ts';
import { groupBy, sum } from './money.ts';

export interface Outcome extends Pick<JobTraits, 'kind' | 'buyer'> {
  agentId: string;
  /** `pending` is delivered too lately to call unpaid. A job stopped at its cap has no outcome. */
  end: 'failed' | 'pending' | 'unpaid' | 'paid';
}

export interface Odds {
  delivered: number;
  /** Of what is delivered. */
  paid: number;
}

export type OddsModel = (job: Pick<JobTraits, 'kind' | 'buyer'>, agentId: string) => Odds;

const FIRST_ODDS: Odds = { delivered: 0.95, paid: 0.9 };
const GROUP_WEIGHT = 8;
/** Small, because a buyer who has not paid once seldom pays the next time. */
const BUYER_WEIGHT = 1;

const blend = (start: number, weight: number, results: number[] = []) =>
  (start * weight + sum(results, Number)) / (weight + results.length);

function resultsBy(outcomes: Outcome[], keyOf: (one: Outcome) => string, good: typeof isPaid) {
  return new Map([...groupBy(outcomes, keyOf)].map(([key, group]) => [key, group.map(good)]));
}

const isPaid = ({ end }: Outcome) => Number(end === 'paid');
const isDelivered = ({ end }: Outcome) => Number(end !== 'failed');

/** One result for each buyer, so that a good regular does not vouch for strangers. */
function buyerShares(settled: Outcome[]): number[] {
  const results = resultsBy(settled, ({ buyer }) => buyer, isPaid);
  return [...results.values()].map((paid) => sum(paid, Number) / paid.length);
}

export function fitOdds(outcomes: Outcome[]): OddsModel {
  const delivered = blend(FIRST_ODDS.delivered, GROUP_WEIGHT, outcomes.map(isDelivered));
  const byWork = resultsBy(outcomes, ({ agentId, kind }) => `${kind} ${agentId}`, isDelivered);
  const settled = outcomes.filter(({ end }) => end === 'paid' || end === 'unpaid');
  const paid = blend(FIRST_ODDS.paid, GROUP_WEIGHT, buyerShares(settled));
  const paidByKind = new Map(
    [...groupBy(settled, ({ kind }) => kind)].map(([kind, group]) => [
      kind,
      blend(paid, GROUP_WEIGHT, buyerShares(group)),
    ]),
  );
  const byBuyer = resultsBy(settled, ({ buyer }) => buyer, isPaid);
  return ({ kind, buyer }, agentId) => ({
    delivered: blend(delivered, GROUP_WEIGHT, byWork.get(`${kind} ${agentId}`)),
    paid: blend(paidByKind.get(kind) ?? paid, BUYER_WEIGHT, byBuyer.get(buyer)),
  });
}
