import type { CallTokens } from '../../agents/model-meter.ts';
import type { Store } from '../../home/store/store.ts';
import { costAt } from './price-table.ts';

export const PROBE_PREFIX = 'maxplayer-probe-';

/** The guards count a model with no known price as a dear one, so that it cannot slip past them. */
export const CAUTIOUS_PRICE = { input: 5, output: 25, cache_read: 0.5, cache_write: 6.25 };

const GUARDED_USD = `coalesce(cost_usd, (input * ${CAUTIOUS_PRICE.input} + output * ${CAUTIOUS_PRICE.output}
  + cache_read * ${CAUTIOUS_PRICE.cache_read} + cache_write * ${CAUTIOUS_PRICE.cache_write}) / 1e6)`;

export interface StoredCall {
  jobId: string;
  agentId: string;
  at: number;
  model?: string;
  basis: 'open' | 'counted' | 'estimated' | 'reported';
  tokens: CallTokens;
  costUsd?: number;
}

export const guardedUsd = (costUsd: number | undefined, tokens: CallTokens) =>
  costUsd ?? costAt(CAUTIOUS_PRICE, tokens);

/** Every model call, and its job's running total. The two always change together. */
export class ModelCalls {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Adds a call, or replaces the one with this id. Returns its id. */
  save(call: StoredCall, id: number | null = null): number {
    const { jobId, agentId, at, model = null, basis, tokens, costUsd = null } = call;
    return this.#store.transaction(() => {
      const saved = this.#store.get<{ id: number }>(
        'INSERT OR REPLACE INTO model_calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id',
        id,
        jobId,
        agentId,
        at,
        model,
        basis,
        tokens.input,
        tokens.output,
        tokens.cacheRead,
        tokens.cacheWrite,
        costUsd,
      );
      this.#total(jobId);
      return saved?.id ?? 0;
    });
  }

  remove(id: number): void {
    this.#change('DELETE FROM model_calls WHERE id = ? RETURNING job_id', id);
  }

  /** The provider bills a call that a crash cut off, so what was reckoned at its start stands. */
  closeInterrupted(): void {
    if (!this.#store.get(`SELECT 1 FROM model_calls WHERE basis = 'open'`)) return;
    this.#store.run(`UPDATE model_calls SET basis = 'estimated' WHERE basis = 'open'`);
  }

  unpriced(): { agentId: string; model: string | null }[] {
    const sql =
      'SELECT DISTINCT agent_id AS agentId, model FROM model_calls WHERE cost_usd IS NULL';
    return this.#store.all(sql);
  }

  /** Gives a price to calls that had none. A turn whose tokens are unknown can only be free. */
  fillIn(agentId: string, model: string | null, cost: (tokens: CallTokens) => number): void {
    const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    const each = Object.keys(none).map((kind) => cost({ ...none, [kind]: 1 }));
    this.#change(
      `UPDATE model_calls SET cost_usd = input * ? + output * ? + cache_read * ? + cache_write * ?
       WHERE cost_usd IS NULL AND agent_id = ? AND model IS ?
         AND (? OR input + output + cache_read + cache_write > 0) RETURNING job_id`,
      ...each,
      agentId,
      model,
      Number(each.every((usd) => usd === 0)),
    );
  }

  /** How much of its conversation a job's next call is likely to read from the cache. */
  cachedBy(jobId: string): number {
    const sql = `SELECT cache_read + cache_write AS tokens FROM model_calls
      WHERE job_id = ? ORDER BY id DESC LIMIT 1`;
    return this.#store.get<{ tokens: number }>(sql, jobId)?.tokens ?? 0;
  }

  /** What the guards count for one job's finished calls, and for the last of them. */
  spentBy(jobId: string): { totalUsd: number; lastUsd: number } {
    const row = this.#store.get<{ totalUsd: number; lastUsd: number | null }>(
      `SELECT total(${GUARDED_USD}) OVER () AS totalUsd, ${GUARDED_USD} AS lastUsd
       FROM model_calls WHERE job_id = ? AND basis != 'open' ORDER BY id DESC LIMIT 1`,
      jobId,
    );
    return { totalUsd: row?.totalUsd ?? 0, lastUsd: row?.lastUsd ?? 0 };
  }

  /** What the guards count for selling: every call but those of the operator's own missions. */
  spentOnSellingSince(time: number): number {
    const sql = `SELECT total(${GUARDED_USD}) AS usd FROM model_calls WHERE at >= ? AND basis != 'open'
      AND NOT EXISTS (SELECT 1 FROM missions WHERE missions.id = job_id AND kind = 'local')`;
    return this.#store.get<{ usd: number }>(sql, time)?.usd ?? 0;
  }

  #change(sql: string, ...values: (string | number | null)[]): void {
    this.#store.transaction(() => {
      const changed = this.#store.all<{ job_id: string }>(sql, ...values);
      for (const jobId of new Set(changed.map(({ job_id }) => job_id))) this.#total(jobId);
    });
  }

  #total(jobId: string): void {
    this.#store.run('DELETE FROM job_costs WHERE job_id = ?', jobId);
    this.#store.run(
      `INSERT INTO job_costs
       SELECT job_id, agent_id, max(at),
         (SELECT model FROM model_calls WHERE job_id = :jobId
           GROUP BY model ORDER BY total(${GUARDED_USD}) DESC, total(output) DESC LIMIT 1),
         count(*), sum(cost_usd IS NULL), sum(basis IN ('open', 'estimated')),
         sum(input + output + cache_read + cache_write), total(cost_usd)
       FROM model_calls WHERE job_id = :jobId GROUP BY job_id`,
      { jobId },
    );
    this.#store.changed('profit', jobId);
  }
}
