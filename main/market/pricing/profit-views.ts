import type { AgentPool, AgentStatus } from '../../agents/agent.ts';
import type {
  MissionCost,
  ProfitEntry,
  ProfitReport,
  Scenario,
  UsualJob,
  WhatIf,
} from '../../api/views/profit.ts';
import type { Config } from '../../home/config/config.ts';
import type { Store } from '../../home/store/store.ts';
import type { Clock } from '../../platform/clock.ts';
import { Problem } from '../../platform/problem.ts';
import type { Offer } from '../../protocol/job.ts';
import type { RelayConnection } from '../relay/connection.ts';
import { openProfitBooks } from './books.ts';
import { daysBetween, midnight } from './days.ts';
import { knownCost } from './entries.ts';
import { nameOf, readFunnel } from './funnel.ts';
import { costSamples, readPastJobs } from './history.ts';
import { groupBy } from './money.ts';
import type { Pricing } from './pricing.ts';
import { outlooksFor } from './seat-pricing.ts';
import { readOffersInSlices } from './stored-offers.ts';
import { accuracyOf, totalOf, totalsBy, worstLosses } from './sums.ts';
import { usualJobOf } from './usual-job.ts';
import { type StoredOffer, whatIf } from './what-if.ts';

const WORST_LOSSES = 10;
const MOST_BUYERS = 100;
const REPLAYED_DAYS = 7;
const MOST_REPLAYED = 2000;

/** Offers that the seat took, or that only its price, its load or its timing kept from it. */
const REPLAYABLE = `SELECT body, state FROM offers LEFT JOIN trades ON offer_id = id
  WHERE seq >= :from AND seq < :before AND created_at >= :since AND offers.amount > 0
    AND (verdict != 'skipped' AND lane NOT NULL OR decision ->> 'code' IN
      ('below_rate', 'below_margin', 'already_awarded', 'deadline_passed', 'too_old'))
  ORDER BY seq DESC`;

interface Parts {
  store: Store;
  clock: Clock;
  config: () => Config;
  pricing: Pricing;
  agents: Pick<AgentPool, 'statuses' | 'capabilities'>;
  relay: Pick<RelayConnection, 'query' | 'state'>;
}

/** What the Profit screen shows. */
export function createProfitViews(parts: Parts) {
  const { store, clock, config, pricing, agents } = parts;
  const books = openProfitBooks(parts, pricing.rates);

  function report(days?: number): ProfitReport {
    const { entries: all, ...summary } = books.books(days);
    const byDay = groupBy(all, ({ day }) => day);
    const first = days ? midnight(clock.now(), 1 - days) : (all.at(-1)?.at ?? clock.now());
    const sold = all.filter(({ buyer }) => buyer);
    const buyers = totalsBy(sold, ({ buyer = '' }) => buyer);
    // The best and the worst are the ones to act on.
    buyers.splice(MOST_BUYERS / 2, buyers.length - MOST_BUYERS);
    return {
      ...summary,
      days: daysBetween(first, clock.now()).map((key) => ({
        key,
        ...totalOf(byDay.get(key) ?? []),
      })),
      byAgent: totalsBy(all, ({ agentId }) => agentId),
      byBuyer: buyers.map((group) => ({ ...group, name: nameOf(store, group.key) })),
      byKind: totalsBy(all, ({ kind }) => kind),
      worstLosses: worstLosses(all, WORST_LOSSES),
      accuracy: accuracyOf(all),
      agents: agents.statuses().map(({ id }) => pricing.bills.view(id)),
    };
  }

  async function replayable(): Promise<StoredOffer[]> {
    const outlooksOf = outlooksFor(parts);
    if (!outlooksOf) {
      throw new Problem('no_rate', 'Prices in sats cannot be weighed against costs in dollars.', {
        fix: 'Set the exchange rate first.',
      });
    }
    const since = Math.floor(clock.now() / 1000) - REPLAYED_DAYS * 86_400;
    type Row = { body: string; state: string | null };
    const rows = await readOffersInSlices<Row>(store, REPLAYABLE, { since }, MOST_REPLAYED);
    const done = new Map(books.entries(REPLAYED_DAYS + 1).map((entry) => [entry.offerId, entry]));
    return rows.flatMap(({ body, state }) => {
      const job = JSON.parse(body) as Offer;
      const outlooks = outlooksOf(job);
      const lost = state === 'lost' || state === 'released';
      const entry = done.get(job.id);
      return outlooks.length === 0
        ? []
        : [
            {
              priceSats: job.amount,
              outlooks,
              lost,
              won: entry !== undefined,
              result: entry && resultOf(entry),
            },
          ];
    });
  }

  return {
    ...books,
    report,
    funnel: () => readFunnel(parts),

    async whatIf(asked: Scenario): Promise<WhatIf> {
      const { seller, pricing: own } = config();
      const current = { rateSats: seller.rate_sats, marginPercent: own.min_margin_percent };
      const offers = await replayable();
      return whatIf(offers, readPastJobs(store, clock.now()).length, current, asked);
    },

    usualJobs(): Promise<UsualJob[]> {
      const samples = costSamples(readPastJobs(store, clock.now()));
      const usual = ({ id: agentId, model }: AgentStatus) =>
        usualJobOf(
          { agentId, model, billing: pricing.bills.billingOf(agentId) },
          {
            samples,
            ownFigure: pricing.usualUsd(agentId),
            ownPrices: config().pricing.models,
            now: clock.now(),
          },
        );
      return Promise.all(agents.statuses().map(usual));
    },

    missionCost(missionId: string): MissionCost {
      const sql = `SELECT agent_id AS agentId, calls, known_usd AS usd, unpriced_calls AS unpriced
        FROM job_costs WHERE job_id = ?`;
      type Row = { agentId: string; calls: number; usd: number; unpriced: number };
      const { agentId, calls = 0, usd = 0, unpriced = 0 } = store.get<Row>(sql, missionId) ?? {};
      return {
        ...pricing.saleOf(missionId),
        calls,
        modelCostUsd: knownCost(usd, unpriced),
        partly: unpriced > 0,
        billing: agentId === undefined ? undefined : pricing.bills.billingOf(agentId),
      };
    },
  };
}

function resultOf(entry: ProfitEntry): StoredOffer['result'] {
  const { agentId, outcome, revenueUsd = 0, feesUsd = 0, modelCostUsd, unknownCosts } = entry;
  if (outcome === 'running' || outcome === 'awaiting_payment') return undefined;
  const costUsd = unknownCosts > 0 ? undefined : modelCostUsd;
  return { agentId, keptUsd: revenueUsd - feesUsd, costUsd };
}
