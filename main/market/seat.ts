import { type Cancel, sleep } from '../platform/clock.ts';
import { explain, Problem, problemFrom, type Reason } from '../platform/problem.ts';
import { isGenuine, type NostrEvent } from '../protocol/events.ts';
import { KIND } from '../protocol/kinds.ts';
import { deliveryRemote } from '../home/config/market-addresses.ts';
import { BuyerEvents } from './buyer-events.ts';
import { Claims } from './claims.ts';
import { createSeatContext, type SeatParts } from './context.ts';
import { createFeeds } from './feeds.ts';
import { Heartbeat } from './heartbeat.ts';
import { Intake } from './intake.ts';
import { announceRepository, publishProfile } from './announcements.ts';
import { askAgain } from './offer-reviews.ts';
import { createOfferViews } from './offer-views.ts';
import type { OperatorChoice } from './offers.ts';
import { releaseUnwantedClaims } from './open-claims.ts';
import { Peers } from './peers.ts';
import { createRecheck } from './recheck.ts';
import { Repairs } from './repairs.ts';
import { ServiceWatch } from './service-watch.ts';
import { FollowUps } from './sessions/follow-ups.ts';
import { markPaid } from './settlement.ts';
import { statusOf } from './status.ts';
import { Memberships } from './swarms/memberships.ts';
import { refreshHolds, startTimers } from './timers.ts';
import type { SeatControls } from './views.ts';
import { newestViolations, violationCounts } from './violations.ts';
import { Work } from './work.ts';

const PAUSED = 'paused';
const LAST_EVENTS_MS = 2000;

export interface Seat extends SeatControls {
  /** Connects and resumes every trade. The agents must have had their first probe. */
  start(): void;
  /** Before the start, so that a sandbox which cannot run a job holds the very first claim. */
  checkSandbox(): Promise<void>;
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
  const context = createSeatContext(parts);
  const { store, relay, slots, holds, trades, outbox, log, pricing } = context;
  const claims = new Claims(context, (offer) => !feeds.caughtUp(offer));
  const sandboxWatch = new ServiceWatch(context, 'sandbox_down', async () => {
    const wasSafe = context.safeForStrangers();
    await context.checkSandbox?.();
    if (context.safeForStrangers() !== wasSafe) availabilityChanged();
  });
  const remoteWatch = new ServiceWatch(context, 'remote_down', () =>
    context.delivery.checkRemote(deliveryRemote(context.config(), context.signer.pubkey)),
  );
  const mintWatch = new ServiceWatch(context, 'mint_down', () => context.wallet.checkMints());
  const onDeliveredEarlier = ({ event }: { event: NostrEvent }) =>
    context.record(() => feeds.judgeAgain(event.created_at));
  const work = new Work(context, {
    onDeliveryFailed: () => remoteWatch.checkNow(),
    onDeliveredEarlier,
  });
  const repairs = new Repairs(context, work);
  const followUps = new FollowUps(context, work, {
    onDeliveredEarlier,
    isCaughtUp: hearsOwnTrades,
  });
  const intake = new Intake(
    context,
    claims,
    new BuyerEvents(context, claims, work, repairs),
    followUps,
  );
  const recheck = createRecheck(context, claims);
  const feeds = createFeeds(context, intake, () => {
    reviewFollowUps();
    recheck.waitingOffers();
  });
  const heartbeat = new Heartbeat(context);
  const peers = new Peers(context);
  const cancels: Cancel[] = [];
  let announcing = new AbortController();
  let started = false;

  holds.set('paused', store.fact(PAUSED) === true);
  for (const credit of trades.creditedButUnpaid()) context.record(() => markPaid(context, credit));
  // Also while the seat is not started: a wallet command may finish a redemption.
  context.wallet.onCredit((credit) => {
    markPaid(context, credit);
    pricing.recordPayment(credit.offerId);
    // It may have brought its buyer back under the cap on unpaid work.
    store.afterCommit(availabilityChanged);
  });

  function availabilityChanged(): void {
    store.changed('seat');
    if (!started) return;
    store.afterCommit(reviewFollowUps);
    recheck.waitingOffers();
    heartbeat.update();
  }

  function reviewFollowUps(): void {
    try {
      if (!context.stopping.signal.aborted) followUps.review();
    } catch (error) {
      context.survive(error);
    }
  }

  function announce(): void {
    announcing.abort();
    announcing = new AbortController();
    void announceRepository(context, announcing.signal);
    void publishProfile(context, announcing.signal);
  }

  function watchOwnHeartbeats(): Cancel {
    const author = context.signer.pubkey;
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

  function hearsOwnTrades(): boolean {
    return feeds.caughtUp({ target: context.signer.pubkey });
  }

  function releaseOverdueClaims(): void {
    const hearing = hearsOwnTrades();
    for (const trade of trades.inState('claimed')) claims.releaseIfOverdue(trade, hearing);
    releaseUnwantedClaims(context, claims);
    claims.places.releaseUnneeded();
  }

  function checkServices(): void {
    for (const watch of [remoteWatch, mintWatch, sandboxWatch]) watch.checkSoon();
  }

  function resume(): void {
    feeds.follow();
    outbox.resume();
    work.resume();
    repairs.resume();
  }

  function wake(): void {
    if (started) relay.reconnect();
  }

  function choose(offerId: string, choice: OperatorChoice): void {
    if (!context.offers.find(offerId))
      throw new Problem('unknown_offer', 'There is no such offer.');
    if (trades.find(offerId))
      throw new Problem('already_claimed', 'The seat has already claimed it.');
    // An approval that cannot be acted on now is not kept: it would run later, unannounced.
    const refuse = (why: Reason) =>
      problemFrom({ ...why, sentence: `Nothing was claimed. ${why.sentence}` });
    if (choice === 'approved' && holds.current) throw refuse(holds.current);
    store.transaction(() => {
      context.offers.choose(offerId, choice);
      claims.reconsider(offerId);
      const row = views.offer(offerId);
      if (choice === 'approved' && row?.verdict === 'skipped') throw refuse(row.decision);
    });
  }

  const { buyerRecord, ...views } = createOfferViews(context, peers);
  const swarms = new Memberships(context, buyerRecord);
  cancels.push(slots.onChange(availabilityChanged), context.agents.onChange(availabilityChanged));
  if (context.reservations) cancels.push(context.reservations.onChange(availabilityChanged));
  holds.onChange(() => {
    log.info(holds.current ? explain(holds.current) : 'The seat takes work again.');
    availabilityChanged();
  });

  return {
    ...views,
    status: () => statusOf(context, heartbeat, started),
    violationCounts: () => violationCounts(store),
    violations: (clause) => newestViolations(store, clause),
    approve: (offerId) => choose(offerId, 'approved'),
    skip: (offerId) => choose(offerId, 'skipped'),
    reviewAgain(offerId) {
      const offer = context.offers.find(offerId);
      if (!offer || !context.offers.isWaiting(offerId))
        throw new Problem('not_waiting', 'No such offer waits for a review.');
      store.transaction(() => {
        askAgain(context, offer);
        claims.reconsider(offerId);
      });
    },
    swarms,
    writeOff(offerId) {
      store.transaction(() => trades.writeOff(offerId));
      availabilityChanged();
    },
    endSession(offerId) {
      followUps.endByOperator(offerId);
      availabilityChanged();
    },
    onNotice: context.notices.add,
    async idle() {
      await Promise.all([work.idle(), repairs.idle()]);
    },
    wake,

    checkSandbox: () => sandboxWatch.check(),

    setHold(code, held) {
      holds.set(code, held);
      if (code === 'paused') context.record(() => store.setFact(PAUSED, held));
    },

    start() {
      context.record(pricing.applySettings);
      pricing.followRateSource();
      refreshHolds(context);
      started = true;
      resume();
      for (const { offerId } of trades.inState('claimed')) slots.tryTake(offerId);
      cancels.push(
        watchOwnHeartbeats(),
        relay.onChange(() => {
          store.changed('seat');
          heartbeat.update({ now: true });
          checkServices();
        }),
        startTimers(context, {
          wake,
          recover: resume,
          tick() {
            releaseOverdueClaims();
            followUps.review();
          },
          poll() {
            feeds.poll();
            followUps.endLapsed();
            recheck.waitingOffers();
            outbox.resume();
            work.resume();
            repairs.resume();
          },
        }),
      );
      announce();
      swarms.follow();
      relay.start();
      heartbeat.update({ now: true });
      store.changed('seat');
    },

    reconsider() {
      if (started) recheck.allOpenOffers();
    },

    settingsChanged() {
      slots.resize(context.config().seller.slots);
      store.changed('offers');
      context.record(pricing.applySettings);
      if (!started) return;
      pricing.followRateSource();
      refreshHolds(context);
      releaseUnwantedClaims(context, claims);
      followUps.endLapsed();
      recheck.allOpenOffers();
      announce();
      checkServices();
    },

    async stop() {
      context.stopping.abort(new Problem('shutting_down', 'The seat is stopping.'));
      announcing.abort();
      for (const cancel of cancels.splice(0)) cancel();
      for (const part of [feeds, intake, recheck, pricing, swarms, peers]) part.stop();
      if (started && relay.state === 'online') {
        const patience = new AbortController();
        const timeUp = sleep(context.clock, LAST_EVENTS_MS, patience.signal).catch(() => {});
        await Promise.all([heartbeat.farewell(), Promise.race([outbox.emptied(), timeUp])]);
        patience.abort();
      }
      started = false;
      heartbeat.stop();
      outbox.stop();
      await Promise.all([relay.stop(), claims.places.releaseAll()]);
    },
  };
}
