import { type Cancel, sleep } from '../platform/clock.ts';
import { explain, Problem, problemFrom } from '../platform/problem.ts';
import { isGenuine } from '../protocol/events.ts';
import { KIND } from '../protocol/kinds.ts';
import { BuyerEvents } from './buyer-events.ts';
import { Claims } from './claims.ts';
import { openDesk, type SeatParts } from './desk.ts';
import { createFeeds } from './feeds.ts';
import { Heartbeat } from './heartbeat.ts';
import { Intake } from './intake.ts';
import { announceRepository, publishProfile } from './introductions.ts';
import { createOfferViews } from './offer-views.ts';
import type { OperatorChoice } from './offers.ts';
import { Peers } from './peers.ts';
import { createSecondLook } from './second-look.ts';
import { markPaid } from './settlement.ts';
import { statusOf } from './status.ts';
import { refreshHolds, startUpkeep } from './upkeep.ts';
import type { SeatControls } from './views.ts';
import { newestViolations, violationCounts } from './violations.ts';
import { Work } from './work.ts';

const PAUSED = 'paused';
const LAST_WORDS_MS = 2000;

export interface Seat extends SeatControls {
  /** Connects and resumes every trade. The agents must have had their first probe. */
  start(): void;
  settingsChanged(): void;
  /** Decides every open offer again. */
  reconsider(): void;
  /** Says `accepting=n` and disconnects. Jobs that are running resume at the next start. */
  stop(): Promise<void>;
  /** Resolves when no job is being worked on. After `stop`, that needs the engine stopped too. */
  idle(): Promise<void>;
}

/** Joins the seat's modules: what each change sets in motion. */
export function createSeat(parts: SeatParts): Seat {
  const desk = openDesk(parts);
  const { store, relay, slots, holds, trades, outbox, log } = desk;
  const claims = new Claims(desk, (offer) => !feeds.caughtUp(offer));
  const work = new Work(desk);
  const intake = new Intake(desk, claims, new BuyerEvents(desk, claims, work));
  const secondLook = createSecondLook(desk, claims);
  const feeds = createFeeds(desk, intake, () => secondLook.atWaiting());
  const heartbeat = new Heartbeat(desk);
  const peers = new Peers(desk);
  const cancels: Cancel[] = [];
  let introducing = new AbortController();
  let started = false;

  holds.set('paused', store.fact(PAUSED) === true);
  // Also while the seat is not started: a wallet command may finish a redemption.
  desk.wallet.onCredit((credit) => {
    markPaid(desk, credit);
    // It may have brought its buyer back under the cap on unpaid work.
    store.afterCommit(availabilityChanged);
  });

  function availabilityChanged(): void {
    store.changed('seat');
    if (!started) return;
    secondLook.atWaiting();
    heartbeat.update();
  }

  function introduce(): void {
    introducing.abort();
    introducing = new AbortController();
    void announceRepository(desk, introducing.signal);
    void publishProfile(desk, introducing.signal);
  }

  function watchOwnHeartbeats(): Cancel {
    const author = desk.signer.pubkey;
    let live = false;
    return relay.subscribe({
      filters() {
        live = false;
        return [{ kinds: [KIND.heartbeat], authors: [author] }];
      },
      onEvent(event) {
        if (event.pubkey === author && isGenuine(event)) heartbeat.noticeOwn(event, live);
      },
      onCaughtUp: () => (live = true),
    });
  }

  function releaseOverdueClaims(): void {
    const hearing = feeds.caughtUp({ target: desk.signer.pubkey });
    for (const trade of trades.inState('claimed')) claims.releaseIfOverdue(trade, hearing);
  }

  function resume(): void {
    feeds.follow();
    outbox.resume();
    work.resume();
  }

  function wake(): void {
    if (started) relay.reconnect();
  }

  function choose(offerId: string, choice: OperatorChoice): void {
    if (!desk.offers.find(offerId)) throw new Problem('unknown_offer', 'There is no such offer.');
    if (trades.find(offerId))
      throw new Problem('already_claimed', 'The seat has already claimed it.');
    store.transaction(() => {
      desk.offers.choose(offerId, choice);
      claims.reconsider(offerId);
    });
    const row = views.offer(offerId);
    if (choice === 'approved' && row?.verdict === 'skipped') throw problemFrom(row.decision);
  }

  const views = createOfferViews(desk, peers);
  cancels.push(slots.onChange(availabilityChanged), desk.agents.onChange(availabilityChanged));
  holds.onChange(() => {
    log.info(holds.current ? explain(holds.current) : 'The seat takes work again.');
    availabilityChanged();
  });

  return {
    ...views,
    status: () => statusOf(desk, heartbeat, started),
    violationCounts: () => violationCounts(store),
    violations: (clause) => newestViolations(store, clause),
    approve: (offerId) => choose(offerId, 'approved'),
    skip: (offerId) => choose(offerId, 'skipped'),
    onNotice: desk.notices.add,
    idle: () => work.idle(),
    wake,

    setHold(code, held) {
      holds.set(code, held);
      if (code === 'paused') desk.record(() => store.setFact(PAUSED, held));
    },

    start() {
      refreshHolds(desk);
      started = true;
      resume();
      for (const { offerId } of trades.inState('claimed')) slots.tryTake(offerId);
      cancels.push(
        watchOwnHeartbeats(),
        relay.onChange(() => {
          store.changed('seat');
          heartbeat.update({ now: true });
        }),
        startUpkeep(desk, {
          wake,
          recover: resume,
          tick: releaseOverdueClaims,
          poll() {
            feeds.poll();
            secondLook.atWaiting();
            outbox.resume();
            work.resume();
          },
        }),
      );
      introduce();
      relay.start();
      heartbeat.update({ now: true });
      store.changed('seat');
    },

    reconsider() {
      if (started) secondLook.atAllOpen();
    },

    settingsChanged() {
      slots.resize(desk.config().seller.slots);
      store.changed('offers');
      if (!started) return;
      refreshHolds(desk);
      secondLook.atAllOpen();
      introduce();
    },

    async stop() {
      desk.stopping.abort(new Problem('shutting_down', 'The seat is stopping.'));
      introducing.abort();
      for (const cancel of cancels.splice(0)) cancel();
      for (const part of [feeds, intake, secondLook, peers]) part.stop();
      if (started && relay.state === 'online') {
        const patience = new AbortController();
        const timeUp = sleep(desk.clock, LAST_WORDS_MS, patience.signal).catch(() => {});
        await Promise.all([heartbeat.farewell(), Promise.race([outbox.emptied(), timeUp])]);
        patience.abort();
      }
      started = false;
      heartbeat.stop();
      outbox.stop();
      await relay.stop();
    },
  };
}
