import { systemClock } from '../../platform/clock.ts';
import { KeyedQueue } from '../../platform/keyed-queue.ts';
import { Listeners } from '../../platform/listeners.ts';
import { explain, Problem, problemFrom, type Reason, reasonOf } from '../../platform/problem.ts';
import { count } from '../../platform/text.ts';
import type { Home } from '../../home/home.ts';
import type { ConfigPatch } from '../../home/config/load.ts';
import { saveConfig } from '../../home/config/save.ts';
import { holdsSeat } from '../../home/keys.ts';
import type { SellerNode } from '../node.ts';
import type { ChangeTopic, News } from '../../api/events.ts';
import type { LocalSeatOptions } from '../../api/local-seat.ts';
import { inBursts } from '../../platform/bursts.ts';
import { KeyHolder } from './key-holder.ts';
import { DoctorRun } from './doctor-run.ts';
import { finishSettingAside } from './earlier-seats.ts';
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
import type { Market, Overview, RunState } from '../../api/views/overview.ts';

export interface OperatorOptions extends Markets, Omit<LocalSeatOptions, 'homeDir'> {
  /** The live seat's home. */
  home: Home;
}

type ComputerHold = 'draining' | 'low_battery';

const OVERVIEW_TOPICS: ChangeTopic[] = ['app', 'seat', 'wallet', 'missions', 'settings'];
const OVERVIEW_BURST_MS = 100;

const NOT_OPEN = { code: 'not_open', sentence: 'The seat is not open yet.' };
const LOCKED = { code: 'locked', sentence: 'The seat is locked.', fix: 'Enter its passphrase.' };
const MOVING = {
  code: 'moving',
  sentence: 'The seat is being moved.',
  fix: 'Wait for the move, or abort it in Settings.',
};

/** Opens, restarts and closes the seat, on one market at a time, and reports what changes. */
export class Operator {
  readonly keychain: OperatorOptions['keychain'];
  readonly marketChoice: OperatorOptions['marketChoice'];
  readonly keyHolder: KeyHolder;
  /** The latest line from each slow task that is running, by name. */
  readonly progress: Record<string, string> = {};
  doctor = this.#newDoctor();

  readonly #options: OperatorOptions;
  readonly #turns = new KeyedQueue();
  readonly #changes = new Listeners<ChangeTopic>();
  readonly #overviews = new Listeners<Overview>();
  readonly #news = new Listeners<News>();
  readonly #holds = new Set<ComputerHold>();
  #seat: OpenSeat | undefined;
  #state: RunState = 'starting';
  #failure: Reason | undefined;
  #restartPending = false;

  readonly onChange = this.#changes.add;
  readonly onOverview = this.#overviews.add;
  readonly onNews = this.#news.add;

  constructor(options: OperatorOptions) {
    this.#options = options;
    this.keychain = options.keychain;
    this.marketChoice = options.marketChoice;
    this.keyHolder = new KeyHolder(options.home, options.keychain);
    const refresh = inBursts<ChangeTopic>(systemClock, OVERVIEW_BURST_MS, () => this.#refresh());
    this.onChange((topic) => OVERVIEW_TOPICS.includes(topic) && refresh(topic));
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

  overview(): Overview {
    const { market, joined } = this.marketChoice.values;
    const app = { market, joined, state: this.#state, restartPending: this.#restartPending };
    try {
      return { ...app, failure: this.#failure, seat: this.#seat && describeSeat(this.#seat) };
    } catch (error) {
      return { ...app, state: 'failed', failure: reasonOf(error) };
    }
  }

  changed(topic: ChangeTopic): void {
    this.#changes.emit(topic);
  }

  announce(news: News): void {
    this.#news.emit(news);
  }

  /** Closes what is open and opens the chosen market. A failure becomes part of the overview. */
  open(): Promise<void> {
    return this.#turns.run('seat', () => this.#reopen());
  }

  /** For work that needs the home to itself. Whatever it leaves there is opened afterwards. */
  whileClosed<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#turns.run('seat', async () => {
      this.#requireIdle();
      try {
        if (this.#seat) await this.#closeSeat();
        return await work();
      } finally {
        this.doctor = this.#newDoctor();
        await this.#reopen();
      }
    });
  }

  /** For work that a restart or a quit must wait for. */
  whileOpen<T>(work: (node: SellerNode) => Promise<T>): Promise<T> {
    return this.#turns.run('seat', () => work(this.node));
  }

  /** Never rejects: whatever a failed close leaves behind, the next start reconciles. */
  close(): Promise<void> {
    return this.#turns.run('seat', () => this.#closeSeat()).catch(() => {});
  }

  restart(): Promise<void> {
    this.#requireIdle();
    this.doctor = this.#newDoctor();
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
    if (node) this.#restartPending ||= node.saveSettings(patch).needsRestart;
    else saveConfig(this.home, patch);
    this.changed('settings');
    const reopen = this.#restartPending || this.#state === 'failed';
    if (reopen && !this.#whyNotIdle()) await this.open();
  }

  async abortMove(): Promise<void> {
    await this.move.abort();
    this.#applyHolds();
  }

  setPaused(paused: boolean): void {
    this.node.seat.setHold('paused', paused);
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

  examine(canary: boolean): Promise<void> {
    return this.doctor.start(async (options) => {
      const { runDoctor } = await import('../doctor/run.ts');
      await this.#turns.idle();
      const live = this.marketChoice.values.market === 'live';
      const closed = { home: this.home, unlock: live ? () => this.keyHolder.keys() : undefined };
      return runDoctor(this.openNode ?? closed, {
        ...options,
        canary,
        readOnly: live && !this.marketChoice.values.joined,
      });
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

  async #reopen(): Promise<void> {
    try {
      await this.#closeSeat();
      const { home } = this;
      const { market, joined } = this.marketChoice.values;
      const inSetup = market === 'live' && !joined;
      finishSettingAside(home);
      if (inSetup && !holdsSeat(home)) return this.#enter('setup');
      const keys = market === 'live' ? await this.keyHolder.keys() : undefined;
      const changed = () => this.changed('seat');
      const seat = await openSeat({ market, home, keys, changed }, this.#options);
      this.#seat = seat;
      seat.node.store.onChange(({ topic }) => this.changed(topic));
      seat.node.agents.onChange(changed);
      seat.node.seat.onNotice((notice) => this.announce(notice));
      this.#applyHolds();
      this.#enter(inSetup ? 'setup' : 'starting');
      // Proving an agent can take a minute, and must not keep the next turn waiting.
      if (!inSetup) void this.#start(seat);
    } catch (error) {
      const reason = reasonOf(error);
      if (reason.code === 'locked') this.#enter('locked');
      else this.#enter('failed', reason);
    }
  }

  /** A move drains the seat as a quit does, also after a restart, and neither ends the other. */
  #applyHolds(): void {
    if (!this.#seat) return;
    const { node, move } = this.#seat;
    node.seat.setHold('low_battery', this.#holds.has('low_battery'));
    node.seat.setHold('draining', this.#holds.has('draining') || move.view?.phase !== undefined);
  }

  async #start(seat: OpenSeat): Promise<void> {
    try {
      await this.#options.windowShown;
      if (this.#seat !== seat) return;
      await seat.node.start();
      if (this.#seat !== seat) return;
      this.#enter('running');
      if (seat.practice?.hasTraded() === false) await seat.practice.postTask({});
    } catch (error) {
      // The node stays open, so that Settings, Doctor and the wallet still work.
      if (this.#seat === seat) this.#enter('failed', reasonOf(error));
    }
  }

  async #closeSeat(): Promise<void> {
    const seat = this.#seat;
    this.#seat = undefined;
    this.#restartPending = false;
    this.#enter('starting');
    if (seat) await closeSeat(seat);
  }

  #enter(state: RunState, failure?: Reason): void {
    this.#state = state;
    this.#failure = failure;
    this.changed('app');
    const halt = state === 'locked' ? LOCKED : failure;
    if (halt) this.announce({ kind: 'halt', sentence: explain(halt) });
  }

  #refresh(): void {
    const overview = this.overview();
    this.#overviews.emit(overview);
    this.changed('overview');
    // An agent that failed at the start, as it does before the network is up, is probed again.
    const recovered =
      this.#failure?.code === 'no_agent' &&
      overview.seat?.agents.some(({ state }) => state === 'healthy');
    if ((this.#restartPending || recovered) && !this.#whyNotIdle(overview)) void this.open();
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
