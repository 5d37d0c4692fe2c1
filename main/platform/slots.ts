import { Listeners } from './listeners.ts';

/** How many jobs may be under way at once. Open claims, market jobs and local missions share it. */
export class Slots {
  readonly #holders = new Set<string>();
  readonly #waiting = new Map<string, () => void>();
  readonly #changes = new Listeners();
  readonly onChange = this.#changes.add;
  #total: number;

  constructor(total: number) {
    this.#total = total;
  }

  get total(): number {
    return this.#total;
  }

  get free(): number {
    return Math.max(0, this.#total - this.#holders.size);
  }

  resize(total: number): void {
    this.#total = total;
    this.#serveWaiting();
  }

  tryTake(holder: string): boolean {
    if (this.#holders.has(holder)) return true;
    if (this.free === 0) return false;
    this.#holders.add(holder);
    this.#changes.emit();
    return true;
  }

  /** Waits its turn. Whoever waits is served before anyone who only tries. */
  async take(holder: string, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.tryTake(holder)) return;
    const turn = Promise.withResolvers<void>();
    const leave = () => {
      if (this.#waiting.delete(holder)) turn.reject(signal.reason);
    };
    this.#waiting.set(holder, turn.resolve);
    signal.addEventListener('abort', leave);
    await turn.promise.finally(() => signal.removeEventListener('abort', leave));
  }

  release(holder: string): void {
    if (this.#holders.delete(holder)) this.#serveWaiting();
  }

  #serveWaiting(): void {
    for (const [holder, proceed] of this.#waiting) {
      if (this.free === 0) break;
      this.#waiting.delete(holder);
      this.#holders.add(holder);
      proceed();
    }
    this.#changes.emit();
  }
}
