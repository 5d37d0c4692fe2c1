import type { AgentPool } from '../agents/agent.ts';
import type { Checks } from '../missions/checks/checks.ts';
import type { Clock } from '../platform/clock.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Log } from '../platform/log.ts';
import { explain, type Reason, reasonOf } from '../platform/problem.ts';
import type { Slots } from '../platform/slots.ts';
import type { Config } from '../home/config/config.ts';
import type { HostedMarket } from '../home/config/hosted-market.ts';
import { privacySettings } from '../home/config/market-addresses.ts';
import type { Delivery } from '../git/delivery.ts';
import type { MarketMissions } from '../missions/market-order.ts';
import type { Signer } from '../protocol/events.ts';
import { isPrivate, type Offer, type Party } from '../protocol/job.ts';
import type { Reservations } from '../sandbox/sandbox.ts';
import type { RelayConnection } from './relay/connection.ts';
import { Publisher } from './relay/publisher.ts';
import type { Store } from '../home/store/store.ts';
import type { PaymentInbox } from '../wallet/payment-inbox.ts';
import type { BuyerPolicy } from './admission.ts';
import { Holds } from './holds.ts';
import { OfferEvents } from './offer-events.ts';
import { Offers } from './offers.ts';
import { Outbox } from './outbox.ts';
import type { Pricing } from './pricing/pricing.ts';
import { SessionRecords } from './sessions/records.ts';
import { SwarmRecords } from './swarms/records.ts';
import { Trades } from './trades.ts';
import type { Notice } from './views.ts';

/** What the seat is given. Each is the narrowest view of its area that the seat needs. */
export interface SeatParts {
  store: Store;
  clock: Clock;
  log: Log;
  signer: Signer;
  config: () => Config;
  hosted: HostedMarket;
  relay: RelayConnection;
  slots: Slots;
  agents: Pick<AgentPool, 'statuses' | 'capabilities' | 'onChange'>;
  pricing: Pricing;
  missions: MarketMissions;
  wallet: PaymentInbox & {
    cannotCoverMintFee(sats: number): boolean;
    /** Rejects when a payment could be redeemed at none of the accepted mints. */
    checkMints(): Promise<void>;
  };
  delivery: Pick<Delivery, 'prefetch' | 'provision' | 'checkRemote'>;
  checks: Pick<Checks, 'whyUnavailable'>;
  safeForStrangers: () => boolean;
  /** Where the cause is not simply that there is no sandbox. */
  whyNoStrangers?: () => Reason | undefined;
  /** Rejects when the engine or the cluster could not run a job. */
  checkSandbox?: () => Promise<unknown>;
  reservations?: Reservations;
  owesPlatformFee: () => boolean;
  freeDiskBytes: () => number;
}

export type SeatContext = ReturnType<typeof createSeatContext>;

/** The parts, the seat's records and the few services that all of its modules share. */
export function createSeatContext(given: SeatParts) {
  const { store, log, signer, config, hosted, relay } = given;
  const clock: Clock = {
    now: () => given.clock.now(),
    // Even a read can fail, and an error that escapes a timer would end the process.
    after: (ms, action) =>
      given.clock.after(ms, () => {
        try {
          action();
        } catch (error) {
          survive(error);
        }
      }),
  };
  const parts = { ...given, clock };
  const trades = new Trades(store, clock);
  const events = new OfferEvents(store);
  const publisher = new Publisher(relay, clock);
  const swarms = new SwarmRecords(store, signer.pubkey);
  const holds = new Holds();
  const notices = new Listeners<Notice>();
  const stopping = new AbortController();
  let openSteps = 0;

  /** One bad event or one failed write must never stop the seat. */
  function survive(error: unknown): void {
    if (stopping.signal.aborted) return;
    const reason = reasonOf(error);
    if (reason.code === 'disk_unwritable') holds.set('disk_unwritable', true, reason);
    else log.warn(explain(reason));
  }

  return {
    ...parts,
    trades,
    events,
    publisher,
    holds,
    notices,
    stopping,
    survive,
    offers: new Offers(store),
    swarms,
    sessions: new SessionRecords(store, clock),
    outbox: new Outbox({ ...parts, publisher, events, trades }),

    party: (): Party => ({ signer, ...privacySettings(config(), hosted) }),

    buyerPolicy: (): BuyerPolicy => ({
      self: signer.pubkey,
      terms: config().seller,
      safeForStrangers: parts.safeForStrangers(),
      whyNoStrangers: parts.whyNoStrangers?.(),
      isAllowedBySwarm: (buyer) => swarms.hasAllowed(buyer),
    }),

    /** One step in one transaction. Says whether it was recorded. */
    record(step: () => void): boolean {
      if (stopping.signal.aborted) return false;
      const nested = openSteps++ > 0;
      try {
        store.transaction(step);
        return true;
      } catch (error) {
        // SQLite undoes the whole transaction then, so the step around this one must not go on.
        if (nested && reasonOf(error).code === 'disk_unwritable') throw error;
        survive(error);
        return false;
      } finally {
        openSteps--;
      }
    },

    /** V2.12: a reason may quote a private job, so for those the log gets only its code. */
    tell(offer: Offer, { code, sentence }: Reason): void {
      const words = isPrivate(offer.lane) ? `${code} (private job)` : sentence;
      // A turn later, so that the step's event leaves before the log is written.
      store.afterCommit(() =>
        setImmediate(() => log.info(`Offer ${offer.id.slice(0, 8)}: ${words}`)),
      );
    },

    notify(notice: Notice): void {
      store.afterCommit(() => notices.emit(notice));
    },
  };
}
