import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Cancel, unixNow } from '../../platform/clock.ts';
import { writeFileDurably } from '../../platform/files.ts';
import { KeyedQueue } from '../../platform/keyed-queue.ts';
import { Listeners } from '../../platform/listeners.ts';
import { Problem, reasonOf } from '../../platform/problem.ts';
import { backoffMs } from '../../platform/retry.ts';
import type { NostrEvent } from '../../protocol/events.ts';
import { KIND } from '../../protocol/kinds.ts';
import { rootOfferId } from '../../protocol/trade-event.ts';
import { LIMITS } from '../relay/rules.ts';
import type { BuyerContext } from './context.ts';
import { decideAward, decidePayment, type Decision } from './decisions.ts';
import { Inbox } from './inbox.ts';
import { type Order, prepareOffer } from './posting.ts';
import { deadlineOf, hasEnded, type Purchase, type PurchaseRecord } from './purchase.ts';
import { type Reply, withClose, withReply } from './replies.ts';

const PAYABLE_SECS = 7 * 86_400;

/** Posts jobs, awards them, verifies what is delivered and pays in play money. */
export class PracticeBuyer {
  readonly #context: BuyerContext;
  readonly #inbox: Inbox;
  readonly #records = new Map<string, PurchaseRecord>();
  readonly #timers = new Map<string, Cancel>();
  readonly #turns = new KeyedQueue();
  readonly #changes = new Listeners<string>();
  readonly #closing = new AbortController();
  readonly #stopListening: Cancel;

  readonly pubkey: string;
  /** Gives the offer's id. */
  readonly onChange = this.#changes.add;

  /** Takes up the purchases that were open when it last ran. */
  constructor(context: BuyerContext) {
    const { dir, server, signer } = context;
    this.#context = context;
    this.#inbox = new Inbox(context);
    this.pubkey = signer.pubkey;
    this.#stopListening = server.relay.onEvent((event) => this.#hear(event));
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    const open = readdirSync(dir)
      .filter((name) => name.endsWith('.json'))
      .map((name) => JSON.parse(readFileSync(join(dir, name), 'utf8')) as PurchaseRecord);
    if (open.length === 0) return;
    const since = Math.min(...open.map(({ job }) => job.event.created_at)) - LIMITS.eventSkewSecs;
    const wraps = server.relay.events({ kinds: [KIND.wrap], '#p': [this.pubkey], since });
    for (const wrap of wraps) this.#inbox.openWrap(wrap);
    for (const record of open) this.#begin(record);
  }

  /** Returns the offer's id. */
  async post(order: Order): Promise<string> {
    const record = await prepareOffer(this.#context, order);
    const { id } = record.job;
    // The same order in the same second is the same v1 offer, so it is made to differ.
    if (this.#records.has(id))
      return this.post({
        ...order,
        deadlineSecs: record.job.deadline - record.job.event.created_at + 1,
      });
    this.#begin(record);
    return id;
  }

  purchase(offerId: string): Purchase {
    return this.#record(offerId).view;
  }

  /** Resolves once the purchase has ended, or is held in review. */
  outcome(offerId: string): Promise<Purchase> {
    return new Promise((resolve) => {
      const look = () => {
        const { view, hold } = this.#record(offerId);
        if (!view.ended && hold?.released !== false) return;
        stopLooking();
        resolve(view);
      };
      const stopLooking = this.onChange(look);
      look();
    });
  }

  /** Asks for a session's next turn. Returns the follow-up's id. */
  reply(offerId: string, reply: Reply): string {
    const record = withReply(this.#context, this.#record(offerId), reply);
    this.#begin(record);
    return record.followUp?.id ?? '';
  }

  /** A turn that is under way is still judged and paid. */
  closeSession(offerId: string): Promise<void> {
    return this.#turns.run(offerId, async () =>
      this.#saveAndSend(withClose(this.#context, this.#record(offerId))),
    );
  }

  /** Overrules the reviewer. */
  release(offerId: string): void {
    const { hold } = this.#record(offerId);
    if (hold) hold.released = true;
    this.#consider(offerId);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#stopListening();
    await this.#turns.idle();
    for (const cancel of this.#timers.values()) cancel();
  }

  #record(offerId: string): PurchaseRecord {
    const record = this.#records.get(offerId);
    if (!record) throw new Problem('unknown_offer', 'The practice buyer has no such job.');
    return record;
  }

  #begin(record: PurchaseRecord): void {
    this.#saveAndSend(record);
    this.#consider(record.job.id);
  }

  #saveAndSend(record: PurchaseRecord): void {
    const { dir, server, clock } = this.#context;
    const { id } = record.job;
    const file = join(dir, `${id}.json`);
    writeFileDurably(file, JSON.stringify(record));
    this.#records.set(id, record);
    server.relay.injectAll(record.signed);
    const mayReply = record.session && unixNow(clock) < deadlineOf(record) + PAYABLE_SECS;
    if (record.view.ended && !mayReply) rmSync(file);
    this.#changes.emit(id);
  }

  #hear(event: NostrEvent): void {
    if (event.pubkey === this.pubkey) return;
    const offerId = event.kind === KIND.wrap ? this.#inbox.openWrap(event) : rootOfferId(event);
    if (offerId && this.#records.has(offerId)) this.#consider(offerId);
  }

  #consider(offerId: string, failures = 0): void {
    const { clock } = this.#context;
    const { signal } = this.#closing;
    const comeBack = (ms: number, failuresSoFar: number) =>
      this.#timers.set(
        offerId,
        clock.after(ms, () => this.#consider(offerId, failuresSoFar)),
      );
    void this.#turns.run(offerId, async () => {
      const record = this.#record(offerId);
      if (record.view.ended || signal.aborted) return;
      this.#timers.get(offerId)?.();
      const deadline = deadlineOf(record);
      try {
        this.#apply(record, await this.#decide(record));
        const { ended, state } = this.purchase(offerId);
        if (!ended && state !== 'held') comeBack(deadline * 1000 - clock.now(), 0);
      } catch (error) {
        if (signal.aborted) return;
        const { view } = this.#record(offerId);
        view.reason = reasonOf(error);
        this.#changes.emit(offerId);
        if (unixNow(clock) < deadline + PAYABLE_SECS)
          comeBack(backoffMs(failures + 1), failures + 1);
      }
    });
  }

  async #decide(record: PurchaseRecord): Promise<Decision> {
    const { job, award } = record;
    const steps = this.#inbox.stepsFor(job, record.followUp?.id);
    if (!award) return decideAward(this.#context, job, steps);
    return decidePayment(this.#context, record, award, steps, this.#closing.signal);
  }

  #apply(record: PurchaseRecord, { view: changes, send = [], ...facts }: Decision): void {
    const view = { ...record.view, ...changes };
    if (!changes.state && view.reason?.code === record.view.reason?.code) return;
    view.ended = hasEnded(view.state);
    this.#saveAndSend({ ...record, ...facts, view, signed: [...record.signed, ...send] });
  }
}
