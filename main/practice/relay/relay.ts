import { type Filter, matchFilters } from 'nostr-tools/filter';
import type { WebSocket } from 'ws';
import { type Clock, unixNow } from '../../platform/clock.ts';
import { Listeners } from '../../platform/listeners.ts';
import { asEvent, type NostrEvent } from '../../protocol/events.ts';
import { Interceptors } from '../interceptors.ts';
import { Client, type Frame } from './client.ts';
import { EventStore } from './event-store.ts';
import { Quota } from './quota.ts';
import * as rules from './rules.ts';

const { LIMITS } = rules;

export interface RelayOptions {
  file: string;
  clock: Clock;
  /** Enforces the production relay's quotas. */
  rateLimits?: boolean;
  isMember?: (pubkey: string) => boolean;
}

/** A Nostr relay that keeps the production relay's rules. */
export class Relay {
  readonly #options: RelayOptions;
  readonly #store: EventStore;
  readonly #quotas: { frames: Quota; events: Quota } | undefined;
  readonly #clients = new Set<Client>();
  readonly #interceptors = new Interceptors<Frame>();
  readonly #stored = new Listeners<NostrEvent>();

  readonly intercept = this.#interceptors.add;
  /** Called once an event is stored, before its sender has the OK. */
  readonly onEvent = this.#stored.add;

  constructor(options: RelayOptions) {
    const { file, clock, rateLimits } = options;
    this.#options = options;
    this.#store = new EventStore(file);
    this.#quotas = rateLimits
      ? { frames: new Quota(clock, 50, 5000), events: new Quota(clock, 60, 60_000) }
      : undefined;
  }

  accept(socket: WebSocket): void {
    const client: Client = new Client(socket, this.#interceptors, (message) =>
      this.#receive(client, message),
    );
    this.#clients.add(client);
    socket.on('close', () => this.#clients.delete(client));
    client.askToSignIn();
  }

  /** Newest first. */
  events(filter: Filter = {}): NostrEvent[] {
    return this.#store.find(filter);
  }

  /** Stores and broadcasts with no checks. */
  inject(...events: NostrEvent[]): void {
    this.injectAll(events);
  }

  injectAll(events: NostrEvent[]): void {
    for (const event of this.#store.add(events)) this.#broadcast(event);
  }

  signedIn(): string[] {
    return [...this.#clients].flatMap(({ pubkey }) => pubkey ?? []);
  }

  disconnect(pubkey?: string): void {
    for (const client of this.#clients) if (!pubkey || client.pubkey === pubkey) client.drop();
  }

  /** Makes everyone sign in again, which ends their subscriptions. */
  challenge(): void {
    for (const client of this.#clients) client.askToSignIn();
  }

  close(): void {
    this.disconnect();
    this.#store.close();
  }

  #receive(client: Client, [type, subject, ...filters]: unknown[]): void {
    if (type === 'AUTH') this.#signIn(client, subject);
    else if (type === 'EVENT') this.#publish(client, subject);
    else if (typeof subject !== 'string') client.send('NOTICE', 'invalid: malformed message');
    else if (type === 'CLOSE') client.subscriptions.delete(subject);
    else if (type === 'REQ') this.#subscribe(client, subject, filters);
    else client.send('NOTICE', 'invalid: unknown message type');
  }

  #signIn(client: Client, answer: unknown): void {
    const { clock, isMember = () => true } = this.#options;
    const id = asEvent(answer)?.id ?? '';
    const pubkey = client.challenge && rules.keyProvedBy(answer, client.challenge, unixNow(clock));
    // One try for each challenge: after a failure only a new socket helps.
    client.challenge = undefined;
    if (!pubkey) return client.send('OK', id, false, 'auth-required: verification failed');
    if (!isMember(pubkey)) {
      client.send('OK', id, false, rules.NOT_A_MEMBER);
      return client.close();
    }
    client.pubkey = pubkey;
    client.send('OK', id, true, '');
  }

  #publish(client: Client, value: unknown): void {
    const event = asEvent(value);
    if (!event) return client.send('NOTICE', 'invalid: malformed event');
    const { pubkey } = client;
    if (!pubkey) return client.send('OK', event.id, false, rules.NOT_AUTHENTICATED);
    const overQuota = this.#quotas?.frames.spend(pubkey) ?? this.#quotas?.events.spend(pubkey);
    if (overQuota) return client.send('NOTICE', overQuota);
    const refusal = rules.whyNotEvent(event, pubkey, unixNow(this.#options.clock));
    if (refusal) return client.send('OK', event.id, false, refusal);
    const isNew = this.#store.add([event]).length > 0;
    if (isNew) this.#broadcast(event);
    client.send('OK', event.id, true, isNew ? '' : 'duplicate:');
  }

  #subscribe(client: Client, id: string, values: unknown[]): void {
    client.subscriptions.delete(id);
    const filters = rules.readFilters(values);
    if (!filters) return client.send('CLOSED', id, 'invalid: malformed filter');
    const refusal =
      this.#whyNotSubscribe(client, id) ?? rules.whyNotFilters(filters, client.pubkey);
    if (refusal) return client.send('CLOSED', id, refusal);
    const stored = filters.flatMap((filter) =>
      this.events({ ...filter, limit: Math.min(filter.limit ?? Infinity, LIMITS.eventsPerFilter) }),
    );
    const distinct = new Map(stored.map((event) => [event.id, event]));
    // A request made before sign-in never gets a live event, not even after it.
    if (client.pubkey) client.subscriptions.set(id, filters);
    for (const event of distinct.values()) client.send('EVENT', id, event);
    client.send('EOSE', id);
  }

  #whyNotSubscribe({ pubkey, subscriptions }: Client, id: string): string | undefined {
    if (Buffer.byteLength(id) > LIMITS.subscriptionIdBytes)
      return 'invalid: subscription id too long';
    if (subscriptions.size >= LIMITS.subscriptions) return 'error: too many subscriptions';
    if (pubkey) return this.#quotas?.frames.spend(pubkey);
    return this.#options.isMember && rules.NOT_AUTHENTICATED;
  }

  #broadcast(event: NostrEvent): void {
    for (const client of this.#clients) {
      for (const [id, filters] of client.subscriptions) {
        if (matchFilters(filters, event)) client.send('EVENT', id, event);
      }
    }
    this.#stored.emit(event);
  }
}
