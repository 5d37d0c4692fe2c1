import { statfsSync } from 'node:fs';
import { createAccount } from '../market/account/account.ts';
import { readModelKey } from '../agents/model-keys.ts';
import { createAgentPool } from '../agents/pool.ts';
import { createChecks } from '../missions/checks/runner.ts';
import type { Clock } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import { type Reason, reasonOf } from '../platform/problem.ts';
import type { Redact } from '../platform/redact.ts';
import { Slots } from '../platform/slots.ts';
import type { Config } from '../home/config/config.ts';
import type { Home } from '../home/home.ts';
import { type HostedMarket, isHostedRelay } from '../home/config/hosted-market.ts';
import { createDelivery } from '../git/delivery.ts';
import { effectiveDeliveryPath } from '../git/effective-path.ts';
import type { DeliveryPath } from '../git/workspace.ts';
import { createMissions } from '../missions/missions.ts';
import { createSigner } from '../protocol/events.ts';
import { RelayConnection } from '../market/relay/connection.ts';
import { createSandbox } from '../sandbox/create-sandbox.ts';
import { debtTermsOf, describeJob, describeTrade } from '../market/descriptions.ts';
import { createPricing } from '../market/pricing/pricing.ts';
import { createProfitViews } from '../market/pricing/profit-views.ts';
import { createSeat } from '../market/seat.ts';
import { openSessionIds } from '../market/sessions/records.ts';
import { RETIRED } from '../market/timers.ts';
import type { Store } from '../home/store/store.ts';
import { createWallet } from '../wallet/wallet.ts';
import { practiceFallback, proveContainment } from './containment.ts';
import type { Keys } from '../home/keys.ts';

export interface Materials {
  home: Home;
  keys: Keys;
  store: Store;
  config: () => Config;
  clock: Clock;
  log: Log;
  redact: Redact;
  hosted: HostedMarket;
  /** Serve strangers although jobs are not confined. */
  unsafeNoSandbox?: boolean;
  /** The practice market's own agent, which alone may run where no sandbox works. */
  practice?: { agentArgv: string[] };
  /** Where model keys and forwarded variables come from. */
  env?: NodeJS.ProcessEnv;
}

export type Assembly = Awaited<ReturnType<typeof assemble>>;

/** Hands each area the others that it needs. Nothing here starts or connects. */
export async function assemble({ keys, unsafeNoSandbox = false, practice, ...given }: Materials) {
  const { home, store, config, hosted } = given;
  const { secretKey, cipher } = keys;
  const signer = createSigner(secretKey);
  const base = { ...given, signer, cipher };
  const slots = new Slots(config().seller.slots);
  const configured = createSandbox(base);
  const fallback = practice && (await practiceFallback(configured, base, practice.agentArgv));
  const sandbox = fallback?.sandbox ?? configured;
  const account = createAccount(base);
  const owesPlatformFee = () =>
    isHostedRelay(config().relay_url, hosted) && account.termsAccepted();
  const pricing = createPricing({ ...base, owesPlatformFee });
  const agents = createAgentPool({
    ...base,
    meter: pricing.meter,
    sandbox,
    modelKey: (id) => readModelKey(store, cipher, id),
  });
  const delivery = createDelivery({ ...base, sandbox });
  const checks = createChecks({ ...base, sandbox });
  const work = { slots, sandbox, agents, delivery, checks };
  const tradeOf = (offerId: string) => describeTrade(store, offerId);
  const missions = createMissions({
    ...base,
    ...work,
    pubkey: signer.pubkey,
    describeTrade: tradeOf,
    openSessions: () => openSessionIds(store),
  });
  const wallet = createWallet({
    ...base,
    secretKey,
    feeEndpoint: hosted.feeEndpoint,
    maySpend: () => store.fact<Reason>(RETIRED),
    describeJob: (offerId) => describeJob(store, offerId),
    jobTerms(offerId) {
      const terms = debtTermsOf(store, offerId);
      return terms && { ...terms, owesPlatformFee: owesPlatformFee() };
    },
  });

  let confined = sandbox.mode !== 'none';
  const safeForStrangers = () => (confined || unsafeNoSandbox) && !sandbox.whyNoStrangers();
  const deliveryPath = deliveryPathToShow(config());
  const checkSandbox = () => sandbox.check({ needsHostFolder: deliveryPath.path === 'host' });
  const relay = new RelayConnection({ ...base, url: config().relay_url });
  const seat = createSeat({
    ...base,
    ...work,
    missions,
    wallet,
    safeForStrangers,
    whyNoStrangers: () => sandbox.whyNoStrangers(),
    checkSandbox,
    reservations: sandbox.reservations,
    relay,
    pricing,
    owesPlatformFee,
    freeDiskBytes: () => freeDiskBytes(home),
  });

  return {
    ...base,
    ...work,
    missions,
    wallet,
    account,
    seat,
    profit: createProfitViews({ ...base, pricing, agents, relay }),
    safeForStrangers,
    checkSandbox,
    describeTrade: tradeOf,
    /** Why the practice agent runs with no sandbox, when it does. */
    practiceFallback: fallback?.reason,
    isPractice: practice !== undefined,
    deliveryPath,
    proveContainment: async () => (confined = await proveContainment(sandbox, unsafeNoSandbox)),
  };
}

export function freeDiskBytes(home: Home): number {
  const { bavail, bsize } = statfsSync(home.dir);
  return bavail * bsize;
}

/** Settings that contradict each other stop the start, but the window must still show why. */
export function deliveryPathToShow(config: Config): DeliveryPath {
  try {
    return effectiveDeliveryPath(config.sandbox, process.getuid?.());
  } catch (error) {
    return { path: 'host', reason: reasonOf(error) };
  }
}
