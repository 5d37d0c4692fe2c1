import { isLoopbackUrl } from '../../platform/addresses.ts';
import type { Clock } from '../../platform/clock.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import type { RelayConnection } from './connection.ts';
import { Pacer, type Priority } from './pacer.ts';
import { RateLimited } from './refusals.ts';

/** The one way out for the seat's events, so that all of them count against the relay's rate. */
export class Publisher {
  readonly #relay: RelayConnection;
  readonly #pacer: Pacer;

  constructor(relay: RelayConnection, clock: Clock) {
    this.#relay = relay;
    this.#pacer = new Pacer(clock, !isLoopbackUrl(relay.url));
  }

  /** `make` runs only when the event's turn has come. Resolves on the relay's OK. */
  async publish(make: () => NostrEvent, priority: Priority, signal: AbortSignal): Promise<void> {
    await this.#pacer.turn(priority, signal);
    signal.throwIfAborted();
    try {
      await this.#relay.publish(make());
    } catch (error) {
      if (error instanceof RateLimited) this.#pacer.slowDown(error.waitMs);
      throw error;
    }
  }
}
