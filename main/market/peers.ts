import { type Cancel, unixNow } from '../platform/clock.ts';
import { oneLine } from '../platform/text.ts';
import { isGenuine, type NostrEvent } from '../protocol/events.ts';
import { heartbeatWeight, readHeartbeat } from '../protocol/heartbeat.ts';
import { KIND } from '../protocol/kinds.ts';
import { readProfile } from '../protocol/profile.ts';
import type { SeatContext } from './context.ts';
import type { MarketOverview } from './views.ts';
import { recordViolation, type ViolationParts } from './violations.ts';

type PeerParts = Pick<SeatContext, 'store' | 'clock' | 'signer' | 'relay' | 'record'> &
  ViolationParts;

const HEARTBEAT_WINDOW_SECS = 3600;
const MOST_SEATS = 1000;
const PROFILES_PER_REQUEST = 100;
const PROFILE_BATCH_MS = 1000;
const MOST_REMEMBERED_LOOKUPS = 10_000;

type SeenSeat = Omit<MarketOverview['seats'][number], 'name' | 'weight'>;

/** Other people on the market, for display only. Nothing is fetched until someone looks. */
export class Peers {
  readonly #context: PeerParts;
  readonly #seats = new Map<string, { seat: SeenSeat; eventId: string }>();
  readonly #lookedUp = new Set<string>();
  readonly #wanted = new Set<string>();
  #unsubscribe: Cancel | undefined;
  #cancelLookup: Cancel | undefined;

  constructor(context: PeerParts) {
    this.#context = context;
  }

  /** §4.1: a profile supplies a name and decides nothing. */
  nameOf(pubkey: string): string | undefined {
    if (!this.#lookedUp.has(pubkey) && this.#wanted.size < PROFILES_PER_REQUEST) {
      this.#wanted.add(pubkey);
      this.#cancelLookup ??= this.#context.clock.after(PROFILE_BATCH_MS, () => void this.#lookUp());
    }
    const sql = 'SELECT name FROM profiles WHERE pubkey = ?';
    return this.#context.store.get<{ name: string | null }>(sql, pubkey)?.name ?? undefined;
  }

  /** §4.4: each seat's newest announcement, trusted less as it ages. */
  liveSeats(): MarketOverview['seats'] {
    const { relay, clock } = this.#context;
    this.#unsubscribe ??= relay.subscribe({
      filters: () => [
        {
          kinds: [KIND.heartbeat],
          since: unixNow(clock) - HEARTBEAT_WINDOW_SECS,
          limit: MOST_SEATS,
        },
      ],
      onEvent: (event) => this.#onHeartbeat(event),
    });
    return [...this.#seats.values()]
      .map(({ seat }) => ({
        ...seat,
        weight: heartbeatWeight((clock.now() - seat.seenAt) / 1000),
      }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .map((seat) => ({ ...seat, name: this.nameOf(seat.pubkey) }));
  }

  stop(): void {
    this.#unsubscribe?.();
    this.#cancelLookup?.();
  }

  #onHeartbeat(event: NostrEvent): void {
    const context = this.#context;
    const { pubkey, id: eventId } = event;
    const seenAt = event.created_at * 1000;
    const known = this.#seats.get(pubkey);
    const newer =
      !known ||
      seenAt > known.seat.seenAt ||
      (seenAt === known.seat.seenAt && eventId < known.eventId);
    if (!newer || pubkey === context.signer.pubkey || !isGenuine(event)) return;
    const read = readHeartbeat(event);
    if (!read.ok) return void context.record(() => recordViolation(context, event, read.violation));
    const { rateSats, agents, accepting } = read.value;
    this.#seats.delete(pubkey);
    this.#seats.set(pubkey, { seat: { pubkey, rateSats, agents, accepting, seenAt }, eventId });
    const [quietest] = this.#seats.keys();
    if (quietest && this.#seats.size > MOST_SEATS) this.#seats.delete(quietest);
    context.store.changed('peers');
  }

  async #lookUp(): Promise<void> {
    const context = this.#context;
    const authors = [...this.#wanted];
    this.#wanted.clear();
    // While offline the names are simply asked for again at the next look.
    const profiles = await context.relay
      .query([{ kinds: [KIND.profile], authors }])
      .catch(() => undefined);
    this.#cancelLookup = undefined;
    if (!profiles) return;
    if (this.#lookedUp.size > MOST_REMEMBERED_LOOKUPS) this.#lookedUp.clear();
    for (const author of authors) this.#lookedUp.add(author);
    context.record(() => profiles.forEach((profile) => this.#saveProfile(profile)));
  }

  #saveProfile(event: NostrEvent): void {
    const { store } = this.#context;
    const read = readProfile(event);
    if (!read.ok) return;
    const sql = `INSERT INTO profiles VALUES (:pubkey, :name, :createdAt)
      ON CONFLICT DO UPDATE SET name = :name, created_at = :createdAt WHERE created_at < :createdAt`;
    const name = read.value.name ? oneLine(read.value.name, 64) : null;
    if (store.run(sql, { pubkey: event.pubkey, name, createdAt: event.created_at }) === 0) return;
    store.changed('peers');
    store.changed('offers');
  }
}
