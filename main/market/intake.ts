import { Backlog } from '../platform/backlog.ts';
import { unixNow } from '../platform/clock.ts';
import { isGenuine, type NostrEvent } from '../protocol/events.ts';
import { buildVersionRefusal } from '../protocol/feedback.ts';
import type { Violation } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { readOffer, unsupportedOffer } from '../protocol/offer.ts';
import { rootOfferId } from '../protocol/trade-event.ts';
import { openWrap } from '../protocol/wrap.ts';
import { refuseAtDoor } from './admission.ts';
import type { BuyerEvents } from './buyer-events.ts';
import type { Claims } from './claims.ts';
import type { Desk } from './desk.ts';
import { mayRefuse, NOTE_LIFETIME_MS } from './feedback.ts';
import { receiveTask, withEarlyTask } from './private-tasks.ts';
import { receivePayment } from './settlement.ts';
import { recordViolation } from './violations.ts';

// Long enough for the socket to be read between slices, short enough to look live.
const BYSTANDER_PAUSE_MS = 20;
const MOST_BYSTANDERS = 5000;
// An event this large is handled at once, which bounds the backlog's memory.
const LARGE_EVENT_CHARACTERS = 8192;

/**
 * The way in for relay events: drop repeats, verify, then record in one transaction. Events that
 * could not lead to work or money wait in a backlog, so a flood of them delays no claim.
 */
export class Intake {
  readonly #desk: Desk;
  readonly #claims: Claims;
  readonly #buyerEvents: BuyerEvents;
  readonly #bystanders: Backlog<NostrEvent>;

  constructor(desk: Desk, claims: Claims, buyerEvents: BuyerEvents) {
    this.#desk = desk;
    this.#claims = claims;
    this.#buyerEvents = buyerEvents;
    this.#bystanders = new Backlog(desk.clock, BYSTANDER_PAUSE_MS, (events) => {
      const recorded = desk.record(() => {
        for (const event of events) this.#take(event);
      });
      if (!recorded) this.#bystanders.clear();
    });
  }

  readonly receive = (event: NostrEvent): void => {
    try {
      if (this.#matters(event) || isLarge(event)) return this.#take(event);
      this.#bystanders.add(event);
      if (this.#bystanders.size > MOST_BYSTANDERS) this.#bystanders.workOneSlice();
    } catch (error) {
      this.#desk.survive(error);
    }
  };

  readonly recorded = async (): Promise<boolean> => {
    await this.#bystanders.emptied();
    return !this.#desk.holds.has('disk_unwritable') && !this.#desk.stopping.signal.aborted;
  };

  stop(): void {
    this.#bystanders.clear();
  }

  /** Judged from unverified fields, so it only ever chooses the queue. */
  #matters(event: NostrEvent): boolean {
    const door = this.#desk.door();
    const buyer = event.pubkey;
    if (event.kind === KIND.wrap) return true;
    if (event.kind === KIND.offer) {
      const target = event.tags.find(([name]) => name === 'p')?.[1];
      return !refuseAtDoor({ buyer, target }, door);
    }
    const couldHire = [undefined, door.self].some(
      (target) => !refuseAtDoor({ buyer, target }, door),
    );
    return couldHire || this.#desk.trades.find(rootOfferId(event) ?? '') !== undefined;
  }

  #take(event: NostrEvent): void {
    // Only verified events are ever stored, so a forgery cannot shadow the real one.
    if (this.#isKnown(event) || !isGenuine(event)) return;
    this.#desk.record(() => {
      if (event.kind === KIND.offer) this.#onOffer(event);
      else if (event.kind === KIND.wrap) this.#onWrap(event);
      else this.#buyerEvents.receive(event);
    });
  }

  #isKnown({ kind, id }: NostrEvent): boolean {
    const { offers, events, store } = this.#desk;
    if (kind === KIND.offer) return offers.has(id);
    if (kind !== KIND.wrap) return events.has(id);
    return store.get('SELECT 1 FROM opened_wraps WHERE id = ?', id) !== undefined;
  }

  #onOffer(event: NostrEvent): void {
    const read = readOffer(event);
    if (read.ok) this.#claims.admit(withEarlyTask(this.#desk, read.value));
    else this.#onUnreadable(event, read.violation);
  }

  #onUnreadable(event: NostrEvent, violation: Violation): void {
    const desk = this.#desk;
    desk.offers.addUnreadable(event, { code: violation.code, sentence: violation.sentence });
    recordViolation(desk, event, violation);
    const offer = unsupportedOffer(event);
    const door = desk.door();
    if (offer?.target !== door.self || refuseAtDoor(offer, door)) return;
    const recent = unixNow(desk.clock) - event.created_at <= door.terms.max_offer_age_secs;
    if (!recent || !mayRefuse(desk, event.id, 'unsupported_version')) return;
    const refusal = buildVersionRefusal(door.self, offer);
    desk.outbox.queue(event.id, 'refusal', refusal, desk.clock.now() + NOTE_LIFETIME_MS);
  }

  #onWrap(wrap: NostrEvent): void {
    const desk = this.#desk;
    desk.store.run('INSERT INTO opened_wraps VALUES (?, ?)', wrap.id, wrap.created_at);
    const opened = openWrap(desk.signer, wrap);
    if (opened.type === 'payment') {
      receivePayment(desk, wrap.created_at, opened.author, opened.payload);
    } else if (opened.type === 'review') {
      // Nothing else may come in this way, past the relay's checks of author and date.
      const { kind, pubkey } = opened.event;
      if (kind === KIND.verdict && pubkey === desk.party().servicePubkey) this.#take(opened.event);
    } else if (opened.type === 'content' && opened.content.body.type === 'task') {
      const jobs = receiveTask(desk, opened.author, opened.content);
      for (const job of jobs) this.#claims.reconsider(job.id);
    } else if (opened.type === 'other' && opened.violation) {
      recordViolation(desk, wrap, opened.violation);
    }
  }
}

function isLarge({ content, tags }: NostrEvent): boolean {
  const size = tags.flat().reduce((sum, text) => sum + text.length + 8, content.length);
  return size > LARGE_EVENT_CHARACTERS;
}
