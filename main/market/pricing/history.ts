import type { Store } from '../../home/store/store.ts';
import type { CostSample, JobTraits } from './cost-model.ts';
import { outcomeOf, type TradeEnd } from './entries.ts';
import type { Outcome } from './odds.ts';

/** Models, prices and buyers change, so estimates rest on this many of the latest jobs. */
export const JOBS_REMEMBERED = 500;
/** A job that ended so would have cost more to finish. */
const CUT_SHORT = ['cost_cap', 'token_cap', 'timeout'];

/** A job that has ended. */
export interface PastJob extends JobTraits {
  agentId: string;
  model?: string;
  /** Absent unless every call has a price. */
  costUsd?: number;
  end: Outcome['end'];
  failure?: string;
}

export function costSamples(jobs: PastJob[]): CostSample[] {
  return jobs.flatMap(({ costUsd, ...job }) => {
    const capped = CUT_SHORT.includes(job.failure ?? '');
    return costUsd && (job.end !== 'failed' || capped) ? [{ ...job, costUsd, capped }] : [];
  });
}

/** The chance of reaching the cap comes from the cost, so such a job is not also a failure here. */
export const outcomes = (jobs: PastJob[]): Outcome[] =>
  jobs.filter(({ failure }) => failure !== 'cost_cap');

interface Row extends TradeEnd, Pick<PastJob, 'kind' | 'taskBytes' | 'buyer' | 'agentId'> {
  repository: string | null;
  model: string | null;
  costUsd: number | null;
  code: string | null;
}

export function readPastJobs(store: Store, now: number): PastJob[] {
  const rows = store.all<Row>(
    `SELECT kind, task_bytes AS taskBytes, repository, buyer, amount, state, model,
       turns.agent_id AS agentId, delivered_at AS deliveredAt, reason ->> 'code' AS code,
       iif(unpriced_calls = 0, known_usd, NULL) AS costUsd
     FROM turns JOIN claim_estimates ON claim_estimates.offer_id = turns.id
       LEFT JOIN job_costs ON job_id = mission_id
     WHERE state NOT IN ('claimed', 'released', 'lost', 'awarded')
     ORDER BY claimed_at DESC LIMIT ${JOBS_REMEMBERED}`,
  );
  return rows.map((row) => {
    const outcome = outcomeOf(row, now);
    const settled = outcome === 'failed' || outcome === 'paid' || outcome === 'unpaid';
    return {
      ...row,
      priceSats: row.amount,
      repository: row.repository ?? undefined,
      model: row.model ?? undefined,
      costUsd: row.costUsd ?? undefined,
      end: settled ? outcome : 'pending',
      failure: outcome === 'failed' ? (row.code ?? undefined) : undefined,
    };
  });
}
