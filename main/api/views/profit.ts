// Revenue is what buyers paid. Less both fees it is what was kept, and less model cost, profit.
// A sum in dollars that is absent is unknown.
import type { Reason } from '../../platform/problem.ts';
import type { Billing } from './pricing-config.ts';

/** A change to a repository, new work, or a task that may be answered in text. */
export type JobKind = 'change' | 'new' | 'answer';

/** What else costs money: the operator's own missions, tests of an agent, and monthly prices. */
export type EntryKind = JobKind | 'local' | 'probe' | 'subscription';

export interface CostRange {
  lowUsd: number;
  meanUsd: number;
  highUsd: number;
}

/** What an offer is expected to bring in with one agent. */
export interface Outlook {
  agentId: string;
  priceUsd: number;
  keptUsd: number;
  /** That it is finished within its cap, delivered and paid. */
  paidChance: number;
  /** To finish it. Four jobs in five should fall in the range. */
  cost: CostRange;
  /** The mean model cost, with the cap. */
  spentUsd: number;
  profitUsd: number;
  /** How many jobs the cost rests on. Absent for an agent that is not paid by the token. */
  jobs?: number;
}

export interface Sums {
  revenueSats: number;
  feeSats: number;
  keptSats: number;
  revenueUsd?: number;
  feesUsd?: number;
  /** Of the calls whose price is known. Absent if nothing is known of what did cost something. */
  modelCostUsd?: number;
  profitUsd?: number;
  /** How many entries have calls of unknown price. With any, the profit is an upper limit. */
  unknownCosts: number;
}

/** One mission, or one day's probes or subscription of one agent. */
export interface ProfitEntry extends Sums {
  kind: EntryKind;
  /** `running`, `failed`, `awaiting_payment`, `unpaid`, `paid` or `free` for a market job. */
  outcome?: string;
  /** When it was paid, or else when it last cost something. */
  at: number;
  day: string;
  title: string;
  missionId?: string;
  offerId?: string;
  buyer?: string;
  agentId: string;
  model?: string;
  priceSats?: number;
  tokens: number;
  calls: number;
  /** Calls that are under way, or were cut off before the provider counted them. */
  estimatedCalls: number;
  usdPerBtc?: number;
  /** Where that rate is from. `today` is for what happened before any rate was known. */
  rateOf?: 'job' | 'day' | 'today';
  estimate?: CostRange;
}

export interface ProfitGroup extends Sums {
  key: string;
  /** A buyer's own name. */
  name?: string;
  jobs: number;
}

export interface ExchangeRate {
  usdPerBtc: number;
  at: number;
  origin: 'typed' | 'fetched';
}

export interface AgentBillingView {
  agentId: string;
  billing: Billing;
  monthlyUsd?: number;
  reservePercent?: number;
  windows: { name: string; used: number; resetsAt: number }[];
  /** It has a reserve, which cannot be kept while its provider reports no usage window. */
  unreported: boolean;
}

/** How the estimates of finished jobs compare with what those jobs cost. */
export interface Accuracy {
  jobs: number;
  withinRange: number;
  estimatedUsd: number;
  actualUsd: number;
  /** Half of the jobs were within this factor of their estimate. */
  usualFactor: number;
}

export interface ProfitReport {
  totals: Sums & { jobs: number };
  /** Keyed by date, oldest first, with no day left out. */
  days: ProfitGroup[];
  byAgent: ProfitGroup[];
  byBuyer: ProfitGroup[];
  byKind: ProfitGroup[];
  worstLosses: ProfitEntry[];
  accuracy?: Accuracy;
  rate?: ExchangeRate;
  agents: AgentBillingView[];
  warnings: Reason[];
}

/** Every entry of a period, newest first. */
export interface ProfitBooks extends Pick<ProfitReport, 'totals' | 'rate' | 'warnings'> {
  entries: ProfitEntry[];
}

export interface ProfitGlance {
  today: Sums;
  usdPerBtc?: number;
  warnings: Reason[];
}

export interface MissionCost {
  modelCostUsd?: number;
  /** Some calls have no known price, so the cost is at least that. */
  partly: boolean;
  calls: number;
  billing?: Billing;
  priceSats?: number;
  priceUsd?: number;
  capUsd?: number;
}

export interface FunnelStage {
  name: 'seen' | 'claimed' | 'won' | 'delivered' | 'paid';
  offers: number;
  /** Why the others of the stage before did not reach this one, most common first. */
  drops: { code: string; offers: number; example: string }[];
}

export interface LostOffer {
  offerId: string;
  title: string;
  amount: number;
  winner?: string;
  winnerName?: string;
  /** Seconds from the offer to each claim. The winner's is absent until the relay has given it. */
  ourSecs: number;
  winnerSecs?: number;
}

export interface Funnel {
  days: number;
  stages: FunnelStage[];
  lost: LostOffer[];
}

export interface Scenario {
  rateSats: number;
  marginPercent?: number;
  /** Absent means the best of the seat's agents for each offer. */
  agentId?: string;
}

export interface Replay extends Scenario {
  claimed: number;
  /** Of those, the jobs that the seat really did, which count as they turned out. */
  known: number;
  keptUsd: number;
  modelCostUsd: number;
  profitUsd: number;
}

export interface WhatIf {
  offers: number;
  /** The finished jobs that the estimates rest on. */
  jobs: number;
  winShare: number;
  current: Replay;
  asked: Replay;
  /** The asked scenario at its best price. Absent if no price makes a profit. */
  suggested?: Replay;
  /** Says how much data all this rests on. */
  caution: string;
}

/** What a usual job costs with one agent, to show beside a price. */
export interface UsualJob {
  agentId: string;
  model?: string;
  billing: Billing;
  cost?: CostRange;
  /** `table` is a set number of tokens at the model's price. */
  basis: 'history' | 'operator' | 'table';
  jobs: number;
}
