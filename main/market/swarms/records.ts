import type { Store } from '../../home/store/store.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import type { Parsed } from '../../protocol/job.ts';
import { KIND } from '../../protocol/kinds.ts';
import {
  buyerOf,
  type Membership,
  readDecision,
  readMembership,
  readSwarm,
  readSwarmJob,
} from '../../protocol/swarms.ts';
import { firstValue } from '../../protocol/tags.ts';

// A buyer may publish any number of jobs.
const MOST_JOBS = 200;

type Stored<T> = T & { event: NostrEvent; onRelay: boolean };
export type StoredMembership = Stored<Membership>;

const allowedFact = (buyer: string) => `allowed-for-swarm:${buyer}`;

/** `bySwarm` is false once the operator allows the buyer by name, which leaving must not undo. */
export function noteAllowed(store: Store, buyer: string, bySwarm: boolean): void {
  if ((store.fact(allowedFact(buyer)) === true) !== bySwarm)
    store.setFact(allowedFact(buyer), bySwarm);
}

/** The newest event at each address. */
export class SwarmRecords {
  readonly #store: Store;
  readonly #self: string;

  constructor(store: Store, self: string) {
    this.#store = store;
    this.#self = self;
  }

  /** Takes a verified event that its reader has passed. Of two in one second the lower id stands. */
  keep(event: NostrEvent, onRelay = true): void {
    const { pubkey: author, kind } = event;
    const isNew = this.#store.run(
      `INSERT INTO swarm_events VALUES (:author, :kind, :d, :at, :event, :onRelay)
       ON CONFLICT DO UPDATE SET created_at = :at, event = :event, on_relay = :onRelay
       WHERE created_at < :at OR (created_at = :at AND event ->> 'id' > :id)
         OR (event ->> 'id' = :id AND on_relay < :onRelay)`,
      {
        author,
        kind,
        d: firstValue(event, 'd') ?? '',
        at: event.created_at,
        id: event.id,
        event: JSON.stringify(event),
        onRelay: Number(onRelay),
      },
    );
    if (!isNew) return;
    this.#store.changed('swarms');
    if (kind !== KIND.swarmJob) return;
    this.#store.run(
      `DELETE FROM swarm_events WHERE rowid IN (SELECT rowid FROM swarm_events
         WHERE author = ? AND kind = ? ORDER BY created_at DESC LIMIT -1 OFFSET ${MOST_JOBS})`,
      author,
      kind,
    );
  }

  /** Only joining a swarm has put this buyer on the operator's list. */
  hasAllowed(buyer: string): boolean {
    return this.#store.fact(allowedFact(buyer)) === true;
  }

  memberships(): StoredMembership[] {
    return this.#all(this.#self, KIND.membership, readMembership);
  }

  membership(swarm: string): StoredMembership | undefined {
    return this.memberships().find((each) => each.swarm === swarm);
  }

  joinedOf(buyer: string): StoredMembership[] {
    return this.memberships().filter(({ swarm, joined }) => joined && buyerOf(swarm) === buyer);
  }

  listing(swarm: string) {
    return this.#all(buyerOf(swarm), KIND.swarm, readSwarm).find((each) => each.swarm === swarm);
  }

  jobsOf(buyer: string) {
    return this.#all(buyer, KIND.swarmJob, readSwarmJob);
  }

  /** One denial outweighs any acceptance. */
  decision(swarm: string): 'pending' | 'accepted' | 'denied' {
    const ours = this.#all(buyerOf(swarm), KIND.swarmDecision, readDecision).filter(
      (each) => each.seller === this.#self && (each.swarm ?? swarm) === swarm,
    );
    if (ours.length === 0) return 'pending';
    return ours.every(({ accepted }) => accepted) ? 'accepted' : 'denied';
  }

  #all<T>(author: string, kind: number, read: (event: NostrEvent) => Parsed<T>): Stored<T>[] {
    const sql = 'SELECT event, on_relay FROM swarm_events WHERE author = ? AND kind = ? ORDER BY d';
    return this.#store
      .all<{ event: string; on_relay: number }>(sql, author, kind)
      .flatMap((row) => {
        const event = JSON.parse(row.event) as NostrEvent;
        const parsed = read(event);
        return parsed.ok ? [{ ...parsed.value, event, onRelay: row.on_relay === 1 }] : [];
      });
  }
}
