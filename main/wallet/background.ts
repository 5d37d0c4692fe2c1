import { type Cancel, every } from '../platform/clock.ts';
import { explain, type Reason, reasonOf } from '../platform/problem.ts';
import { backoffMs } from '../platform/retry.ts';
import { TROUBLE } from './books.ts';
import { BackgroundTasks } from './background-tasks.ts';
import type { Context } from './context.ts';
import type { WalletCore } from './core.ts';
import { mintsToSettle } from './imported.ts';
import { configuredMints, mintsInUse } from './known-mints.ts';

const MINUTE_MS = 60_000;
const LONGEST_WAIT_MS = 30 * MINUTE_MS;

const soon = (failures: number) => backoffMs(failures);
const slowly = (failures: number) => backoffMs(failures, LONGEST_WAIT_MS);
/** V2.21: from 30 seconds, doubling to 30 minutes, with jitter. */
const asFeesRetry = (failures: number) => 60 * backoffMs(failures, LONGEST_WAIT_MS / 60);

/** What a running wallet does unasked. */
export class Background {
  readonly #context: Context;
  readonly #core: () => Promise<WalletCore>;
  readonly #tasks: BackgroundTasks;
  readonly #timers: Cancel[];
  /** Why each kind of payout last failed, by mint. */
  readonly #troubles = {
    fee: new Map<string | undefined, Reason>(),
    sweep: new Map<string | undefined, Reason>(),
  };

  constructor(context: Context, core: () => Promise<WalletCore>) {
    this.#context = context;
    this.#core = core;
    this.#tasks = new BackgroundTasks(context.clock);
    this.#timers = [
      every(context.clock, MINUTE_MS, () => this.#tidy()),
      every(context.clock, 60 * MINUTE_MS, () => this.wake()),
    ];
  }

  wake(): void {
    const { store, config, transfers } = this.#context;
    for (const { id } of transfers.pending()) this.follow(id);
    for (const mint of mintsInUse(store, config())) {
      this.#ask(`checking ${mint}`, slowly, (core) => core.survey(mint));
    }
    for (const mint of mintsToSettle(store)) this.settleImport(mint);
    this.#tidy();
    this.#payOut();
  }

  settleImport(mint: string): void {
    this.#ask(`settling the import with ${mint}`, slowly, async (core) => {
      await core.settleImport(mint);
      this.#payOut();
    });
  }

  follow(id: number): void {
    this.#ask(`transfer ${id}`, soon, async (core) => {
      const { state } = await core.advance(id);
      // A failed fee or sweep keeps its own, slower schedule.
      if (state === 'done') this.#payOut();
      return state !== 'pending';
    });
  }

  async stop(): Promise<void> {
    for (const cancel of this.#timers) cancel();
    await this.#tasks.stop();
  }

  #tidy(): void {
    const { store, config } = this.#context;
    for (const mint of mintsInUse(store, config())) {
      this.#ask(`tidying ${mint}`, slowly, (core) => core.tidy(mint));
    }
  }

  #payOut(): void {
    this.#askToPay('fee', undefined, (core) => core.fee());
    for (const mint of configuredMints(this.#context.config())) {
      this.#askToPay('sweep', mint, (core) => core.sweep(mint));
    }
  }

  #askToPay(
    kind: 'fee' | 'sweep',
    mint: string | undefined,
    pay: (core: WalletCore) => Promise<void>,
  ): void {
    const troubles = this.#troubles[kind];
    this.#ask(`paying the ${kind}${mint ? ` from ${mint}` : ''}`, asFeesRetry, async (core) => {
      try {
        await pay(core);
        troubles.delete(mint);
        const pending = this.#context.transfers.pending();
        return !pending.some((one) => one.kind === kind && one.mint === (mint ?? one.mint));
      } catch (error) {
        troubles.set(mint, reasonOf(error));
        throw error;
      } finally {
        this.#show(TROUBLE[kind], [...troubles.values()][0]);
      }
    });
  }

  #show(name: string, trouble: unknown): void {
    const { store, signal, maySpend } = this.#context;
    if (signal.aborted || maySpend?.()) return;
    if (JSON.stringify(store.fact(name)) === JSON.stringify(trouble)) return;
    store.setFact(name, trouble);
    store.changed('wallet');
  }

  #ask(
    name: string,
    waitMs: (failures: number) => number,
    work: (core: WalletCore) => Promise<boolean | void>,
  ): void {
    const { log, maySpend } = this.#context;
    this.#tasks.ask(name, {
      run: async () => !maySpend?.() && (await work(await this.#core())) !== false,
      waitMs,
      onError(error, failures) {
        if (failures === 1) log.warn(`Wallet, ${name}: ${explain(reasonOf(error))}`);
      },
    });
  }
}
