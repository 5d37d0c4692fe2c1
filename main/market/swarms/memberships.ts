import type { OpenSwarm, SwarmMembership } from '../../api/views/swarms.ts';
import { type Cancel, unixNow } from '../../platform/clock.ts';
import { Problem, problemFrom } from '../../platform/problem.ts';
import { isGenuine, type NostrEvent } from '../../protocol/events.ts';
import type { Parsed } from '../../protocol/job.ts';
import { KIND } from '../../protocol/kinds.ts';
import {
  buildMembership,
  buyerOf,
  isSwarmId,
  LONGEST_NOTE_BYTES,
  type Membership,
  readDecision,
  readMembership,
  readSwarm,
  readSwarmJob,
  slugOf,
} from '../../protocol/swarms.ts';
import { untilDone, type AnnouncementParts } from '../announcements.ts';
import { isNamed } from '../buyer-limits.ts';
import type { SeatContext } from '../context.ts';
import { PRIORITY } from '../relay/pacer.ts';
import { recordViolation, type ViolationParts } from '../violations.ts';
import { noteAllowed } from './records.ts';
import { type BuyerLookup, membershipView, swarmView, type SwarmViewParts } from './views.ts';

type MembershipParts = Pick<SeatContext, 'record' | 'buyerPolicy'> &
  AnnouncementParts &
  SwarmViewParts &
  ViolationParts;

/** Puts a buyer on the operator's list of allowed ones, or takes them off. */
export type SetAllowed = (buyer: string, allowed: boolean) => void;

const READERS: Record<number, ((event: NostrEvent) => Parsed<unknown>) | undefined> = {
  [KIND.swarm]: readSwarm,
  [KIND.swarmJob]: readSwarmJob,
  [KIND.membership]: readMembership,
  [KIND.swarmDecision]: readDecision,
};
const MOST_LISTED = 200;
// The relay refuses an event that is 900 s old.
const RESIGN_AFTER_SECS = 600;

/** V2.32: the seat's place in buyers' swarms. A seat that has joined none asks the relay nothing. */
export class Memberships {
  readonly #context: MembershipParts;
  readonly #buyerRecord: BuyerLookup;
  #sending = new AbortController();
  #unsubscribe: Cancel | undefined;

  constructor(context: MembershipParts, buyerRecord: BuyerLookup) {
    this.#context = context;
    this.#buyerRecord = buyerRecord;
  }

  list(): SwarmMembership[] {
    return this.#context.swarms
      .memberships()
      .map((membership) => membershipView(this.#context, membership, this.#buyerRecord))
      .sort((one, other) => Number(other.joined) - Number(one.joined));
  }

  async findOpen(): Promise<OpenSwarm[]> {
    const { relay, signer, swarms } = this.#context;
    const found = await relay.query([
      { kinds: [KIND.swarm], limit: MOST_LISTED },
      // This key may have joined from another program or an earlier copy.
      { kinds: [KIND.membership], authors: [signer.pubkey], limit: MOST_LISTED },
    ]);
    const unknown = found.filter((event) => {
      const read = event.pubkey === signer.pubkey && readMembership(event);
      return read && read.ok && swarms.membership(read.value.swarm)?.event.id !== event.id;
    });
    for (const event of unknown) this.#take(event);
    if (unknown.length > 0) this.follow();
    const oldestFirst = found.toSorted((one, other) => one.created_at - other.created_at);
    const listings = oldestFirst.map(readSwarm).flatMap((read) => (read.ok ? read.value : []));
    return [...new Map(listings.map((listing) => [listing.swarm, listing])).values()]
      .filter(({ isOpen }) => isOpen)
      .reverse()
      .map((listing) => ({
        ...swarmView(listing, this.#buyerRecord),
        joined: swarms.membership(listing.swarm)?.joined ?? false,
      }))
      .filter(({ buyer }) => buyer.standing !== 'blocked');
  }

  async join(terms: { swarm: string; minutes: number; note?: string }, setAllowed: SetAllowed) {
    const { store, swarms, clock, config } = this.#context;
    const { swarm, minutes } = terms;
    const buyer = buyerOf(swarm);
    if (!isSwarmId(swarm)) throw noSuchSwarm();
    if (Buffer.byteLength(terms.note ?? '') > LONGEST_NOTE_BYTES) {
      throw new Problem('note_too_long', 'The note may hold at most 4,096 bytes.');
    }
    const listing = swarms.membership(swarm)?.joined ? undefined : await this.#openListing(swarm);
    this.#requireAdmissible(buyer);

    if (!isNamed(buyer, config().seller)) {
      noteAllowed(store, buyer, true);
      setAllowed(buyer, true);
    }
    const before = swarms.membership(swarm);
    const note = (terms.note ?? before?.note ?? '').toWellFormed();
    // Publishing again would cost the seat its place in a running job.
    if (before?.joined && before.minutes === minutes && before.note === note) return;
    const since = before?.joined ? before.since : unixNow(clock);
    store.transaction(() => {
      if (listing) swarms.keep(listing);
      this.#sign({ swarm, since, minutes, joined: true, note });
    });
    this.follow();
  }

  leave(swarm: string, setAllowed: SetAllowed): { buyerStillAllowed: boolean } {
    const { store, swarms, config } = this.#context;
    const buyer = buyerOf(swarm);
    const membership = swarms.membership(swarm);
    if (!membership?.joined) throw new Problem('not_a_member', 'The seat is not in that swarm.');
    // First, so that no failure can leave the buyer allowed with no membership to show for it.
    if (swarms.joinedOf(buyer).length === 1 && swarms.hasAllowed(buyer)) {
      setAllowed(buyer, false);
      noteAllowed(store, buyer, false);
    }
    store.transaction(() => this.#sign({ ...membership, joined: false }));
    this.follow();
    return { buyerStillAllowed: isNamed(buyer, config().seller) };
  }

  /** Sends what the relay has yet to confirm, and listens to the buyers of the joined swarms. */
  follow(): void {
    const { swarms, relay, signer, stopping } = this.#context;
    this.stop();
    if (stopping.signal.aborted) return;
    this.#sending = new AbortController();
    const memberships = swarms.memberships();
    for (const { swarm, onRelay } of memberships) {
      if (!onRelay) void this.#send(swarm, this.#sending.signal);
    }
    const joined = memberships.filter((each) => each.joined);
    const authors = [...new Set(joined.map(({ swarm }) => buyerOf(swarm)))];
    if (authors.length === 0) return;
    this.#unsubscribe = relay.subscribe({
      filters: () => [
        { kinds: [KIND.swarm], authors, '#d': joined.map(({ swarm }) => slugOf(swarm)) },
        { kinds: [KIND.swarmJob], authors, limit: MOST_LISTED },
        { kinds: [KIND.swarmDecision], authors, '#p': [signer.pubkey] },
      ],
      onEvent: (event) => {
        if (authors.includes(event.pubkey) && isGenuine(event)) this.#take(event);
      },
    });
  }

  stop(): void {
    this.#sending.abort();
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
  }

  #requireAdmissible(buyer: string): void {
    const { terms, safeForStrangers, whyNoStrangers } = this.#context.buyerPolicy();
    if (terms.blocked_buyers.includes(buyer)) {
      throw new Problem('buyer_blocked', "You blocked this swarm's buyer.", {
        fix: 'Unblock them first.',
      });
    }
    if (whyNoStrangers && !isNamed(buyer, terms)) throw problemFrom(whyNoStrangers);
    if (!safeForStrangers && !isNamed(buyer, terms)) {
      const sentence =
        "Jobs run without a sandbox here, so joining would give this buyer's tasks your whole computer.";
      throw new Problem('unsandboxed', sentence, {
        fix: 'Choose a sandbox, or allow this buyer yourself first.',
      });
    }
  }

  async #openListing(swarm: string): Promise<NostrEvent> {
    const filter = { kinds: [KIND.swarm], authors: [buyerOf(swarm)], '#d': [slugOf(swarm)] };
    const found = await this.#context.relay.query([filter]);
    const [event] = found.sort((one, other) => other.created_at - one.created_at);
    if (!event) throw noSuchSwarm();
    const read = readSwarm(event);
    if (!read.ok) throw problemFrom(read.violation);
    if (read.value.swarm !== swarm) throw noSuchSwarm();
    if (!read.value.isOpen) throw new Problem('swarm_closed', 'That swarm takes no new members.');
    return event;
  }

  #take(event: NostrEvent): void {
    const context = this.#context;
    const read = READERS[event.kind]?.(event);
    if (!read) return;
    context.record(() =>
      read.ok ? context.swarms.keep(event) : recordViolation(context, event, read.violation),
    );
  }

  /** Dated after the membership that it replaces, or the relay would keep the old one. */
  #sign(membership: Membership): NostrEvent {
    const { swarms, signer, clock } = this.#context;
    const replaced = swarms.membership(membership.swarm)?.event.created_at ?? 0;
    const created_at = Math.max(unixNow(clock), replaced + 1);
    const event = signer.sign({ ...buildMembership(membership).draft, created_at });
    swarms.keep(event, false);
    return event;
  }

  #send(swarm: string, signal: AbortSignal): Promise<void> {
    const context = this.#context;
    const { store, swarms, clock, publisher } = context;
    return untilDone(context, signal, 'A swarm membership is not published yet.', async () => {
      const membership = swarms.membership(swarm);
      if (!membership || membership.onRelay) return;
      const isStale = unixNow(clock) - membership.event.created_at > RESIGN_AFTER_SECS;
      const event = isStale ? store.transaction(() => this.#sign(membership)) : membership.event;
      await publisher.publish(() => event, PRIORITY.presence, signal);
      this.#take(event);
    });
  }
}

function noSuchSwarm(): Problem {
  return new Problem('unknown_swarm', 'The relay lists no such swarm.');
}
