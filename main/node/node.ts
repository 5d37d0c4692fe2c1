import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Clock, sleep, systemClock } from '../platform/clock.ts';
import { createLog, logFile } from '../platform/log.ts';
import { explain, Problem, problemFrom, reasonOf } from '../platform/problem.ts';
import { HOSTED_MARKET, type HostedMarket, isHostedRelay } from '../home/config/hosted-market.ts';
import type { ConfigPatch } from '../home/config/load.ts';
import { lockHome } from '../home/lock.ts';
import { effectiveDeliveryPath } from '../git/effective-path.ts';
import { moveState } from '../home/archive/move-record.ts';
import { whyNobodyCanHire } from '../market/status.ts';
import { createSandbox } from '../sandbox/create-sandbox.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { Store } from '../home/store/store.ts';
import { NO_AGENT } from './agent-settings.ts';
import { assemble, type Assembly, type Materials } from './assemble.ts';
import { type Keys, plainKeys, redactorFor } from '../home/keys.ts';
import { Settings } from '../home/config/settings.ts';

// Late enough that the repository is announced, and that the checks do not slow the first jobs.
const START_CHECKS_DELAY_MS = 5000;
const WALLET_DELAY_MS = 75;

export interface NodeOptions extends Pick<
  Materials,
  'home' | 'unsafeNoSandbox' | 'practice' | 'env'
> {
  /** Absent means the home's plain `key` file. */
  keys?: Keys;
  clock?: Clock;
  hosted?: HostedMarket;
  /** Absent means config.toml as it is now. */
  settings?: Settings;
  /** Leaves out the start-up checks that are not fatal. */
  skipDoctor?: boolean;
  /** Never asks Nix or a container engine what it can do. Rootless Podman leaves a process once asked. */
  skipDeclaredChecks?: boolean;
  /** Also gets each line of the log file. */
  logTo?: (line: string) => void;
}

export interface SellerNode extends Assembly {
  /** What is saved. A few keys take effect only at the next start. */
  config: Settings['saved'];
  readonly warnings: string[];
  /** Rejects only for containment, the delivery path, or every agent failing. */
  start(): Promise<void>;
  stop(): Promise<void>;
  /** Lets a seat that is not started run the operator's own missions. Queued ones stay queued. */
  startMissions(): Promise<void>;
  saveSettings(patch: ConfigPatch): void;
  /** For a test. It differs from `sandbox` while a change waits for running jobs. */
  sandboxAsSaved(): Sandbox;
}

/** Takes the home and puts the seat together. It contacts nothing until it is started. */
export async function openNode(options: NodeOptions): Promise<SellerNode> {
  const { home } = options;
  const settings = options.settings ?? new Settings(home);
  const keys = options.keys ?? plainKeys(home);
  const unlock = lockHome(home);
  let store: Store | undefined;
  try {
    store = new Store(home.storeFile);
    const outputs = [logFile(home.logFile), ...(options.logTo ? [options.logTo] : [])];
    const redact = redactorFor(home, keys);
    const parts = await assemble({
      ...options,
      clock: options.clock ?? systemClock,
      hosted: options.hosted ?? HOSTED_MARKET,
      config: settings.inForce,
      log: createLog(redact, outputs),
      keys,
      store,
      redact,
    });
    requireOwnStore(parts);
    if (moveState(store)?.phase === 'draining') parts.seat.setHold('draining', true);
    return withLifecycle(parts, settings, unlock, options);
  } catch (error) {
    store?.close();
    unlock();
    throw error;
  }
}

/** Another key would take this seat's jobs and coins for its own, and could settle none of them. */
function requireOwnStore({ store, signer, home }: Assembly): void {
  const owner = store.fact<string>('pubkey');
  if (owner === undefined) store.setFact('pubkey', signer.pubkey);
  else if (owner !== signer.pubkey) {
    throw new Problem('wrong_key', `The records in ${home.dir} belong to another key (${owner}).`, {
      fix: 'Put that key back, or give the new key a home of its own.',
    });
  }
}

function withLifecycle(
  parts: Assembly,
  settings: Settings,
  unlock: () => void,
  { skipDoctor, skipDeclaredChecks }: NodeOptions,
): SellerNode {
  const { log, seat, agents, missions, wallet, store } = parts;
  const stopped = new AbortController();
  let starting: Promise<void> | undefined;
  let stopping: Promise<void> | undefined;
  let startingMissions: Promise<void> | undefined;
  let reaping: Promise<void> | undefined;
  // Only once, since a second time would end this run's own jobs.
  const reap = () => (reaping ??= parts.sandbox.reap());

  const stopFollowingSettings = settings.onChange(({ agentsChanged }) => {
    seat.settingsChanged();
    parts.sandbox.toolchains.settingsChanged();
    if (starting) wallet.wake();
    if (starting && agentsChanged) void agents.start();
  });

  async function startMissions(): Promise<void> {
    await reap();
    await parts.proveContainment();
    missions.start({ runQueued: false });
  }

  async function start(): Promise<void> {
    for (const warning of settings.warnings) log.warn(warning);
    const { path, reason } = effectiveDeliveryPath(settings.inForce().sandbox, process.getuid?.());
    log.info(`Delivery path: ${path}. ${reason.sentence}`);
    await reap();
    const [confined, tokens] = await Promise.all([
      parts.proveContainment(),
      parts.delivery.checkTokenPolicy(),
      agents.start(),
      seat.checkSandbox(),
    ]);
    if (stopping) return;
    if (tokens.status === 'fail') throw problemFrom(tokens.reason);
    requireWorkingAgent(parts);
    warnOfRisks(parts, confined);
    missions.start();
    seat.start();
    // The wallet loads its libraries as it starts, which would hold up the first heartbeat.
    await delay(WALLET_DELAY_MS);
    if (stopping) return;
    wallet.start();
    // Asking a container engine is slow, so the few offers that depend on it are decided again.
    const settled = new Promise<void>((resolve) => {
      sleep(parts.clock, START_CHECKS_DELAY_MS, stopped.signal).then(resolve, () => {});
    });
    if (!skipDeclaredChecks) {
      void parts.checks.start(settled).then(() => stopping ?? seat.settingsChanged());
    }
    if (!skipDoctor) void runStartChecks(parts, stopped.signal);
    // It also tells us whether the operator has accepted the Terms, on which the fee depends.
    if (isHostedRelay(settings.inForce().relay_url, parts.hosted)) {
      parts.account.status().catch((error: unknown) => log.warn(explain(reasonOf(error))));
    }
  }

  async function stop(): Promise<void> {
    stopped.abort();
    stopFollowingSettings();
    // The seat first: once it is stopping, a job that ends is left to resume, and is not failed.
    await Promise.all([seat.stop(), missions.stop()]);
    await Promise.all([seat.idle(), agents.stop(), wallet.stop()]);
    await starting?.catch(() => {});
    store.close();
    unlock();
  }

  return {
    ...parts,
    config: settings.saved,
    get warnings() {
      return settings.warnings;
    },
    start: () => (starting ??= start()),
    stop: () => (stopping ??= stop()),
    startMissions: () => starting ?? (startingMissions ??= startMissions()),
    saveSettings: (patch) => settings.save(patch),
    sandboxAsSaved: () =>
      isDeepStrictEqual(settings.saved().sandbox, settings.inForce().sandbox)
        ? parts.sandbox
        : createSandbox({ ...parts, config: settings.saved }),
  };
}

async function runStartChecks(parts: Assembly, signal: AbortSignal): Promise<void> {
  const cancelled = await sleep(parts.clock, START_CHECKS_DELAY_MS, signal).catch(() => true);
  if (!cancelled) await (await import('./doctor/run.ts')).logStartChecks(parts, signal);
}

function requireWorkingAgent({ agents }: Assembly): void {
  const statuses = agents.statuses();
  if (statuses.some(({ state }) => state === 'healthy')) return;
  if (statuses.length === 0) throw problemFrom(NO_AGENT);
  const failures = statuses.map(({ id, reason }) => `${id}: ${reason?.sentence}`).join(' ');
  throw new Problem('no_agent', `No agent passed its probe. ${failures}`, {
    fix: statuses[0]?.reason?.fix,
  });
}

function warnOfRisks(parts: Assembly, confined: boolean): void {
  const { log, seat, agents, sandbox, safeForStrangers } = parts;
  const noStrangers = sandbox.whyNoStrangers();
  if (noStrangers) log.warn(explain(noStrangers));
  if (!confined) {
    const served = safeForStrangers()
      ? 'Any admitted buyer can use that.'
      : 'Only named buyers are served.';
    log.warn(`Jobs run without a sandbox and can read your files and your key. ${served}`);
  }
  const { listing } = seat.status();
  const closed = whyNobodyCanHire(listing);
  if (closed) log.warn(explain(closed));
  if (!listing.admitsPool && listing.admitsTargeted !== 'open') return;
  for (const { credentialWarning } of agents.statuses()) {
    if (credentialWarning) log.warn(explain(credentialWarning));
  }
}
