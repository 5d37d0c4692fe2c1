import type { Filter } from 'nostr-tools/filter';
import { type Cancel, type Clock, unixNow } from '../../platform/clock.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import type { Store } from '../../home/store/store.ts';
import type { RelayConnection } from './connection.ts';

const PAGE_LIMIT = 2000;
const MOST_EVENTS_IN_A_READ = 200_000;
// Covers a wrap's backdating and the clock skew that sign-in allows.
const POLL_OVERLAP_SECS = 300;

export interface FeedOptions {
  name: string;
  filter: Filter;
  /** How far behind the cursor a new subscription starts. */
  overlapSecs: number;
  /** Nothing older than this is of interest, in Unix seconds. */
  floor: () => number;
  relay: RelayConnection;
  store: Store;
  clock: Clock;
  onEvent: (event: NostrEvent) => void;
  /** Resolves once all that `onEvent` was given is recorded; false if some of it could not be. */
  recorded: () => Promise<boolean>;
  onCaughtUp?: () => void;
}

/** One read of the relay's stored events, newest first. */
class Read {
  readonly startedAt: number;
  readonly since: number;
  /** The newest date that the present page asks for. */
  until = Infinity;
  inPage = 0;
  total = 0;
  oldest = Infinity;

  constructor(startedAt: number, since: number) {
    this.startedAt = startedAt;
    this.since = since;
  }
}

/**
 * One kind of event, followed without gaps. The cursor is the time at which the last complete read
 * began, so no event, forged or not, can move it.
 */
export class Feed {
  readonly #options: FeedOptions;
  #unsubscribe: Cancel | undefined;
  /** The wide read of a new subscription, while it is incomplete. */
  #opening: Read | undefined;
  #polling = false;
  /** The read whose older pages are being fetched. */
  #paging: Read | undefined;

  constructor(options: FeedOptions) {
    this.#options = options;
  }

  get caughtUp(): boolean {
    const following = this.#unsubscribe !== undefined && this.#options.relay.state === 'online';
    return following && this.#opening === undefined;
  }

  /** Starts, or starts over. */
  follow(): void {
    const { relay, overlapSecs } = this.#options;
    this.stop();
    let read = this.#beginRead(overlapSecs);
    this.#opening = read;
    this.#unsubscribe = relay.subscribe({
      filters: () => {
        this.#opening = read = this.#beginRead(overlapSecs);
        return [this.#page(read)];
      },
      onEvent: (event) =>
        this.#paging === read ? this.#options.onEvent(event) : this.#take(read, event),
      onCaughtUp: () => void this.#complete(read),
    });
  }

  /**
   * A subscription can go silent, so the relay is also asked outright. With `backTo`, in Unix
   * seconds, it reads from there again whatever the cursor says.
   */
  async poll(backTo = Infinity): Promise<void> {
    if (this.#polling || this.#options.relay.state !== 'online') return;
    if (this.#opening) {
      // Starting over would never let a long history be read to its end.
      if (this.#paging !== this.#opening) this.follow();
      return;
    }
    this.#polling = true;
    const read = this.#beginRead(POLL_OVERLAP_SECS, backTo);
    await this.#scan(read)
      .then(() => this.#complete(read))
      .catch(() => {});
    this.#polling = false;
  }

  /** Reads again from that time, in Unix seconds, even if the process dies first. */
  rewind(to: number): void {
    const { store } = this.#options;
    store.setFact(this.#cursorName, Math.min(store.fact<number>(this.#cursorName) ?? 0, to));
    store.afterCommit(() => this.follow());
  }

  stop(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
  }

  #beginRead(overlapSecs: number, backTo = Infinity): Read {
    const { store, clock, floor } = this.#options;
    const now = unixNow(clock);
    const cursor = Math.min(store.fact<number>(this.#cursorName) ?? 0, now);
    return new Read(now, Math.max(Math.min(cursor - overlapSecs, backTo), floor(), 0));
  }

  #page({ since, until }: Read): Filter {
    const span = until === Infinity ? { since } : { since, until };
    return { ...this.#options.filter, ...span, limit: PAGE_LIMIT };
  }

  #take(read: Read, event: NostrEvent): void {
    // A relay that ignores `until`, must not keep the paging going.
    if (event.created_at <= read.until) read.inPage++;
    read.total++;
    read.oldest = Math.min(read.oldest, event.created_at);
    this.#options.onEvent(event);
  }

  #scan(read: Read): Promise<void> {
    read.inPage = 0;
    return this.#options.relay.scan([this.#page(read)], (event) => this.#take(read, event));
  }

  async #complete(read: Read): Promise<void> {
    const { store, recorded, onCaughtUp } = this.#options;
    try {
      if (this.#opening === read) this.#paging = read;
      // A relay may cap its pages at any size without saying so. Only an empty page is the last.
      while (read.inPage > 0 && read.total < MOST_EVENTS_IN_A_READ) {
        // One second can hold more than a page, and the relay cannot cut within it.
        read.until = Math.min(read.oldest, read.until - 1);
        if (read.until < Math.max(read.since, 1)) break;
        await this.#scan(read);
      }
      if (this.#opening === read) {
        this.#opening = undefined;
        onCaughtUp?.();
      }
      if ((await recorded()) && this.caughtUp) store.setFact(this.#cursorName, read.startedAt);
    } catch {
      // The cursor stays where it was, so the next poll reads the same span again.
    }
    if (this.#paging === read) this.#paging = undefined;
  }

  get #cursorName(): string {
    return `cursor:${this.#options.name}`;
  }
}
