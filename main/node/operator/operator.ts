import { setTimeout as sleep } from 'node:timers/promises';
import { KeyedQueue } from '../../platform/keyed-queue.ts';
import { Listeners } from '../../platform/listeners.ts';
import { explain, Problem, problemFrom, type Reason, reasonOf } from '../../platform/problem.ts';
import { count } from '../../platform/text.ts';
import type { Holder } from '../../api/client.ts';
import type { ChangeTopic, News } from '../../api/events.ts';
import type { LocalSeatOptions, MarketChoice } from '../../api/local-seat.ts';
import type { DoctorReport } from '../../api/views/doctor.ts';
import type { Market, Overview, RunState } from '../../api/views/overview.ts';
import { type ConfigPatch, loadConfig } from '../../home/config/load.ts';
import { saveConfig } from '../../home/config/save.ts';
import type { Home } from '../../home/home.ts';
import { holdsSeat, type Keys } from '../../home/keys.ts';
import { workLeft } from '../move/work-left.ts';
import type { NodeOptions, SellerNode } from '../node.ts';
import { DoctorRun } from './doctor-run.ts';
import { finishSettingAside } from './earlier-seats.ts';
import { EventFeed } from './feed.ts';
import { KeyHolder } from './key-holder.ts';
import { LiveSettings } from './live-settings.ts';
import type { MoveRun } from './move-run.ts';
import {
  closeSeat,
  describeSeat,
  homeOf,
  type Markets,
  type OpenSeat,
  openSeat,
  type Practice,
} from './open-seat.ts';
import { type Records, upgradeStore, withStore } from './records.ts';

export interface OperatorOptions extends Markets, Partial<Omit<LocalSeatOptions, 'homeDir'>> {
  /** The live seat's home. */
  home: Home;
  holder: Holder;
  /** Keeps other processes out of the open home, and serves them the API. */
  homeHolder: { hold(home: Home): Promise<void>; release(): Promise<void>; warning?: string };
  overrides?: ConfigPatch;
  nodeOptions?: Pick<NodeOptions, 'unsafeNoSandbox' | 'skipDoctor'>;
}

type ComputerHold = 'draining' | 'low_battery';

const DRAIN_POLL_MS = 250;

const NOT_OPEN = { code: 'not_open', sentence: 'The seat is not open yet.' };
const LOCKED = { code: 'locked', sentence: 'The seat is locked.', fix: 'Enter its passphrase.' };
const MOVING = {
  code: 'moving',
  sentence: 'The seat is being moved.',
  fix: 'Wait for the move, or abort it in Settings.',
};

const ALWAYS_LIVE: MarketChoice = {
  values: { market: 'live', joined: true },
  update() {
    throw new Problem('no_window', 'A seat that runs with no window stays on its market.', {
      fix: 'Stop it, and open the app on its home.',
    });
  },
};

/** Opens, restarts and closes the seat, on one market at a time, and reports what changes. */
export class Operator {
  readonly holder: Holder;
  readonly keychain: OperatorOptions['keychain'];
  readonly marketChoice: MarketChoice;
  readonly keyHolder: KeyHolder;
  /** The latest line from each slow task that is running, by name. */
  readonly progress: Record<string, string> = {};
  doctor = this.#newDoctor();

  readonly #options: OperatorOptions;
  readonly #turns = new KeyedQueue();
  readonly #feed = new EventFeed(() => this.overview());
  readonly #states = new Listeners();
  readonly #news = new Listeners<News>();
  readonly #logLines = new Listeners<string>();
  readonly #holds = new Set<ComputerHold>();
  readonly #closed = Promise.withResolvers<void>();
  readonly #settings: LiveSettings;
  #seat: OpenSeat | undefined;
  #state: RunState;
  #failure: Reason | undefined;
  #stopping = false;
  #closing = false;
  #restartQueued = false;

  readonly onEvent = this.#feed.listen;
  readonly onNews = this.#news.add;
  readonly onLog = this.#logLines.add;
  /** Resolves once the seat has closed for good and the home is free. */
  readonly closed = this.#closed.promise;

  constructor(options: OperatorOptions) {
    this.#options = options;
    this.holder = options.holder;
    this.keychain = options.keychain;
    this.marketChoice = options.marketChoice ?? ALWAYS_LIVE;
    this.keyHolder = new KeyHolder(options.home, options.keychain);
    this.#state = this.#restingState;
    this.#settings = new LiveSettings({
      overrides: options.overrides,
      isProtected: () => this.keyHolder.isProtected(),
      log: () => this.openNode?.log,
      onEdit: (file, hasNewSettings) => this.#fileEdited(file, hasNewSettings),
    });
    this.onNews((news) => this.#feed.emit({ type: 'news', news }));
    this.onLog((line) => this.#feed.emit({ type: 'log', line }));
  }

  get state(): RunState {
    return this.#state;
  }

  get home(): Home {
    return homeOf(this.marketChoice.values.market, this.#options.home);
  }

  get openNode(): SellerNode | undefined {
    return this.#seat?.node;
  }

  /** Throws the reason when there is none. */
  get node(): SellerNode {
    return this.#requireSeat().node;
  }

  get move(): MoveRun {
    return this.#requireSeat().move;
  }

  get practice(): Practice {
    if (this.#seat?.practice) return this.#seat.practice;
    throw new Problem('not_practising', 'The practice market is not running.');
  }

  get warnings(): string[] {
    const { warning } = this.#options.homeHolder;
    return [...this.#settings.warnings, ...(warning ? [warning] : [])];
  }

  overview(): Overview {
    const { market, joined } = this.marketChoice.values;
    const app = { market, joined, state: this.#state, restartPending: this.#restartPending };
    try {
      const seat = this.#seat && describeSeat(this.#seat, this.warnings);
      return { ...app, failure: this.#failure, seat };
    } catch (error) {
      return { ...app, state: 'failed', failure: reasonOf(error) };
    }
  }

  changed(topic: ChangeTopic): void {
    if (topic === 'settings' || topic === 'key') this.doctor.outdate();
    this.#feed.changed(topic);
    if (topic === 'seat' || topic === 'missions') this.#restartIfDue();
  }

  announce(news: News): void {
    this.#news.emit(news);
  }

  /** For what needs no key, so that it also works on a seat that is locked or not running. */
  async read<T>(look: (records: Records) => T | Promise<T>): Promise<T> {
    return this.#withRecords(true, look);
  }

  async write<T>(change: (records: Records) => T | Promise<T>): Promise<T> {
    return this.#withRecords(false, change);
  }

  /** Closes what is open and opens the chosen market. A failure becomes part of the overview. */
  open(): Promise<void> {
    return this.#turns.run('seat', () => this.#reopen());
  }

  /** Only a command's seat waits to be asked for. Throws the reason when it cannot be open. */
  requireOpen(): Promise<SellerNode> {
    return this.#turns.run('seat', async () => {
      if (!this.#seat && this.holder === 'command') await this.#reopen();
      return this.node;
    });
  }

  /** Resolves when the seat runs, and rejects when it has failed to. */
  async started(): Promise<void> {
    const settled = Promise.withResolvers<void>();
    const look = () => {
      if (this.#state === 'running') settled.resolve();
      else if (this.#failure) settled.reject(problemFrom(this.#failure));
    };
    const cancel = this.#states.add(look);
    look();
    await settled.promise.finally(cancel);
  }

  /** For work that needs the home to itself. Whatever it leaves there is opened afterwards. */
  whileClosed<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#turns.run('seat', async () => {
      this.#requireIdle();
      const reopens = this.holder !== 'command' || this.#seat !== undefined;
      try {
        if (this.#seat) await this.#closeSeat();
        return await work();
      } finally {
        this.doctor = this.#newDoctor();
        if (reopens) await this.#reopen();
      }
    });
  }

  /** For work that a restart or a quit must wait for. */
  whileOpen<T>(work: () => Promise<T>): Promise<T> {
    return this.#turns.run('seat', work);
  }

  /** Takes no new work, and closes when the claims and the jobs have ended. */
  async stop(): Promise<void> {
    this.#stopping = true;
    this.#applyHolds();
    while (!this.#closing && this.#hasWorkLeft()) await sleep(DRAIN_POLL_MS);
    await this.close();
  }

  /** Never rejects: whatever a failed close leaves behind, the next start reconciles. */
  async close(): Promise<void> {
    if (this.#closing) return this.closed;
    this.#closing = true;
    if (this.holder !== 'command') {
      this.openNode?.log.info('Stopping. Jobs that are running resume at the next start.');
    }
    await this.#turns.run('seat', () => this.#closeSeat()).catch(() => {});
    this.#settings.stop();
    await this.#options.homeHolder.release().catch(() => {});
    this.#closed.resolve();
  }

  restart(): Promise<void> {
    this.#requireIdle();
    this.#settings.current?.forgetFailure();
    return this.open();
  }

  async switchTo(market: Market): Promise<void> {
    if (market === this.marketChoice.values.market) return;
    this.#requireIdle();
    this.marketChoice.update({ market });
    this.doctor = this.#newDoctor();
    await this.open();
  }

  /** The one step that joins a real market. */
  goLive(): Promise<void> {
    this.#requireIdle();
    this.marketChoice.update({ market: 'live', joined: true });
    return this.open();
  }

  /** Works on the file alone when the seat could not open, since the file may be why. */
  async saveSettings(patch: ConfigPatch): Promise<void> {
    const node = this.openNode;
    if (node) node.saveSettings(patch);
    else saveConfig(this.home, patch);
    this.#settings.editedByHand = false;
    this.changed('settings');
    if (this.holder === 'command') return;
    const reopen = this.#restartPending || this.#state === 'failed';
    if (reopen && !this.#whyNotIdle()) await this.open();
  }

  async abortMove(): Promise<void> {
    await this.move.abort();
    this.#applyHolds();
  }

  /** These holds are about this computer, so they carry over to whichever seat opens next. */
  hold(code: ComputerHold, held: boolean): void {
    if (held) this.#holds.add(code);
    else this.#holds.delete(code);
    this.#applyHolds();
  }

  wake(): void {
    if (this.#state !== 'running') return;
    this.node.seat.wake();
    this.node.wallet.wake();
  }

  examine(canary: boolean): Promise<DoctorReport | undefined> {
    return this.doctor.start(canary, async (options) => {
      const { runDoctor } = await import('../doctor/run.ts');
      await this.#turns.idle();
      // The store has a check of its own, which says what is wrong with it.
      if (!this.#seat) await upgradeStore(this.home).catch(() => {});
      const live = this.marketChoice.values.market === 'live';
      const closed = { home: this.home, unlock: live ? () => this.keyHolder.keys() : undefined };
      const readOnly = live && !this.marketChoice.values.joined;
      return runDoctor(this.openNode ?? closed, { ...options, canary, readOnly });
    });
  }

  async withProgress<T>(name: string, task: (report: (line: string) => void) => Promise<T>) {
    try {
      return await task((line) => {
        this.progress[name] = line;
        this.changed('progress');
      });
    } finally {
      delete this.progress[name];
      this.changed('progress');
    }
  }

  get #restingState(): RunState {
    return this.holder === 'command' ? 'stopped' : 'starting';
  }

  get #restartPending(): boolean {
    return this.#seat !== undefined && this.#settings.current?.needsRestart === true;
  }

  async #withRecords<T>(readOnly: boolean, work: (records: Records) => T | Promise<T>) {
    if (this.#state === 'starting' && !this.#seat) await this.#turns.idle();
    if (this.openNode) return work(this.openNode);
    const { home } = this;
    const config = () => loadConfig(home).config;
    return withStore(home, { readOnly }, (store) => work({ home, store, config }));
  }

  async #reopen(): Promise<void> {
    // What the doctor found of a seat that could not open is about to be mended, or said afresh.
    if (['failed', 'locked'].includes(this.state)) this.doctor = this.#newDoctor();
    if (this.#closing) return;
    try {
      await this.#closeSeat();
      const { home, holder } = this;
      const { market, joined } = this.marketChoice.values;
      const inSetup = market === 'live' && !joined;
      if (holder !== 'command' || holdsSeat(home)) await this.#options.homeHolder.hold(home);
      this.#settings.watch(home);
      finishSettingAside(home);
      if (inSetup && !holdsSeat(home)) return this.#enter('setup');
      const seat = await this.#openSeat(
        market === 'live' ? await this.keyHolder.keys() : undefined,
      );
      this.#enter(inSetup ? 'setup' : this.#restingState);
      // Proving an agent can take a minute, and must not keep the next turn waiting.
      if (this.#state === 'starting') void this.#start(seat);
    } catch (error) {
      const reason = reasonOf(error);
      if (reason.code === 'locked') this.#enter('locked');
      else this.#fail(reason);
    }
  }

  async #openSeat(keys: Keys | undefined): Promise<OpenSeat> {
    const { home } = this;
    const changed = () => this.changed('seat');
    const nodeOptions = (): NodeOptions => ({
      ...this.#options.nodeOptions,
      home,
      keys,
      settings: this.#settings.forOpening(home),
      logTo: (line) => this.#logLines.emit(line),
    });
    const { market } = this.marketChoice.values;
    const seat = await openSeat({ market, home, nodeOptions, changed }, this.#options);
    this.#seat = seat;
    seat.node.store.onChange(({ topic }) => this.changed(topic));
    seat.node.agents.onChange(changed);
    seat.node.seat.onNotice((notice) => this.announce(notice));
    if (keys && this.holder !== 'command') seat.move.nameArchive(keys);
    this.#applyHolds();
    return seat;
  }

  /** A move drains the seat as a stop does, also after a restart, and neither ends the other. */
  #applyHolds(): void {
    if (!this.#seat) return;
    const { node, move } = this.#seat;
    const draining =
      this.#stopping || this.#holds.has('draining') || move.view?.phase !== undefined;
    node.seat.setHold('low_battery', this.#holds.has('low_battery'));
    node.seat.setHold('draining', draining);
  }

  async #start(seat: OpenSeat): Promise<void> {
    try {
      await this.#options.windowShown;
      if (this.#seat !== seat) return;
      const { npub, pubkey } = seat.node.seat.status();
      seat.node.log.info(`Starting the seat ${npub} (${pubkey}).`);
      const ownWarnings = this.warnings.filter((warning) => !seat.node.warnings.includes(warning));
      for (const warning of ownWarnings) seat.node.log.warn(warning);
      await seat.node.start();
      if (this.#seat !== seat) return;
      this.#settings.current?.startWorked();
      this.#enter('running');
      if (seat.practice?.hasTraded() === false) await seat.practice.postTask({});
    } catch (error) {
      // The node stays open, so that Settings, Doctor and the wallet still work.
      if (this.#seat === seat) this.#fail(reasonOf(error));
    }
  }

  /** Where nobody watches, settings that the seat cannot start with give way to the last that worked. */
  #fail(reason: Reason): void {
    const unwatched = this.holder === 'seller' || this.#settings.editedByHand;
    if (unwatched && this.#settings.current?.revert(reason)) void this.open();
    else this.#enter('failed', reason);
  }

  async #closeSeat(): Promise<void> {
    const seat = this.#seat;
    this.#seat = undefined;
    this.#enter(this.#restingState);
    if (seat) await closeSeat(seat);
  }

  #enter(state: RunState, failure?: Reason): void {
    this.#state = state;
    this.#failure = failure;
    this.changed('app');
    this.#states.emit();
    const halt = state === 'locked' ? LOCKED : failure;
    if (halt) this.announce({ kind: 'halt', sentence: explain(halt) });
  }

  #fileEdited(file: 'config' | 'runners', hasNewSettings: boolean): void {
    this.changed(file === 'config' ? 'settings' : 'missions');
    if (!hasNewSettings || this.holder === 'command') return;
    const mayMend = this.#seat ? this.#state === 'failed' : this.#failure?.code === 'bad_config';
    if (mayMend && !this.#whyNotIdle()) void this.open();
    else this.#restartIfDue();
  }

  /** An agent that failed at the start, as it does before the network is up, is probed again. */
  get #isRestartDue(): boolean {
    if (this.holder === 'command') return false;
    const agents = this.#failure?.code === 'no_agent' ? this.openNode?.agents.statuses() : [];
    return this.#restartPending || !!agents?.some(({ state }) => state === 'healthy');
  }

  #restartIfDue(): void {
    if (this.#restartQueued || !this.#isRestartDue) return;
    this.#restartQueued = true;
    void this.#turns.run('seat', async () => {
      // Not inside the caller, which is the seat in the middle of a step.
      await sleep(0);
      this.#restartQueued = false;
      if (this.#isRestartDue && !this.#whyNotIdle()) await this.#reopen();
    });
  }

  #hasWorkLeft(): boolean {
    const node = this.openNode;
    if (!node) return this.#state === 'starting';
    // A seat that is not selling can finish only the operator's own missions.
    const isSelling = this.#state === 'running' || this.#state === 'starting';
    return isSelling ? workLeft(node) > 0 : node.slots.free < node.slots.total;
  }

  #requireSeat(): OpenSeat {
    if (this.#seat) return this.#seat;
    throw problemFrom(this.#failure ?? (this.#state === 'locked' ? LOCKED : NOT_OPEN));
  }

  #requireIdle(): void {
    const reason = this.#whyNotIdle();
    if (reason) throw problemFrom(reason);
  }

  #whyNotIdle({ seat } = this.overview()): Reason | undefined {
    if (this.#seat?.move.running) return MOVING;
    if (!seat?.busy) return undefined;
    return {
      code: 'busy',
      sentence: `The seat is working on ${count(seat.busy, 'job')}.`,
      fix: 'Pause it, and try again when the work has ended.',
    };
  }

  #newDoctor(): DoctorRun {
    return new DoctorRun(() => this.changed('doctor'));
  }
}
