import type { Clock } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import { messageOf, type Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { Config } from '../api/views/config.ts';
import type { Store } from '../home/store/store.ts';

interface Spent {
  day: string;
  tokens: number;
  /** The latest jobs, oldest first. */
  jobs: [jobId: string, tokens: number][];
}

const FACT = 'model_tokens';
const JOBS_REMEMBERED = 128;

const localDay = (clock: Clock) => new Date(clock.now()).toDateString();

function tokensOn(clock: Clock, spent: Spent | undefined): number {
  return spent?.day === localDay(clock) ? spent.tokens : 0;
}

export function tokensUsedToday(store: Store, clock: Clock): number {
  return tokensOn(clock, store.fact<Spent>(FACT));
}

interface Parts {
  config: () => Config;
  store: Store;
  clock: Clock;
  log: Log;
}

/** The caps for each job and for each local day. Both totals survive a restart. */
export class TokenBudget {
  readonly #parts: Parts;
  #spent: Spent;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#spent = parts.store.fact<Spent>(FACT) ?? { day: '', tokens: 0, jobs: [] };
  }

  charge(jobId: string, tokens: number): void {
    if (tokens === 0) return;
    const { clock, store, log } = this.#parts;
    const others = this.#spent.jobs.filter(([id]) => id !== jobId).slice(1 - JOBS_REMEMBERED);
    this.#spent = {
      day: localDay(clock),
      tokens: tokensOn(clock, this.#spent) + tokens,
      jobs: [...others, [jobId, this.#spentBy(jobId) + tokens]],
    };
    try {
      store.setFact(FACT, this.#spent);
    } catch (error) {
      log.warn(`The token count holds only until a restart: ${messageOf(error)}`);
    }
  }

  dayRefusal(): Reason<'token_cap'> | undefined {
    const cap = this.#parts.config().model.max_tokens_per_day;
    if (cap === 0 || tokensOn(this.#parts.clock, this.#spent) < cap) return undefined;
    return {
      code: 'token_cap',
      sentence: `Today's cap of ${count(cap, 'model token')} is used up.`,
      fix: 'Wait for midnight, or raise max_tokens_per_day under [model].',
    };
  }

  refusal(jobId: string): Reason<'token_cap'> | undefined {
    const cap = this.#parts.config().model.max_tokens_per_job;
    if (cap === 0 || this.#spentBy(jobId) < cap) return this.dayRefusal();
    return {
      code: 'token_cap',
      sentence: `The job used up its cap of ${count(cap, 'model token')}.`,
      fix: 'Raise max_tokens_per_job under [model] to allow longer jobs.',
    };
  }

  #spentBy(jobId: string): number {
    return this.#spent.jobs.find(([id]) => id === jobId)?.[1] ?? 0;
  }
}
