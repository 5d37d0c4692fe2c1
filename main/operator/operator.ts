import { systemClock } from '../common/clock.ts';
import { KeyedQueue } from '../common/keyed-queue.ts';
import { Listeners } from '../common/listeners.ts';
import { Problem, problemFrom, type Reason, reasonOf } from '../common/problem.ts';
import { count } from '../common/text.ts';
import type { Home } from '../config/home.ts';
import type { ConfigPatch } from '../config/load.ts';
import { saveConfig } from '../config/save.ts';
import { holdsSeat } from '../node/keys.ts';
import type { SellerNode } from '../node/node.ts';
import type { Topic } from '../store/store.ts';
import type { News } from './alerts.ts';
import { inBursts } from './bursts.ts';
import { DoctorRun } from './doctor-run.ts';
import type { Host } from './host.ts';
import {
  closeSeat,
  describeSeat,
  homeOf,
  type Markets,
  type OpenSeat,
  openSeat,
  type Practice,
} from './open-seat.ts';
import type { Overview, RunState } from './overview.ts';
import type { Market, Preferences } from './preferences.ts';

/** `app` says that another seat is open, or none, so that everything must be read again. */
export type ChangeTopic =
  Topic | 'app' | 'overview' | 'settings' | 'preferences' | 'doctor' | 'progress';

export interface OperatorOptions extends Markets {
  /** The live seat's home. */
  home: Home;
  preferences: Preferences;
  host: Host;
}

type ComputerHold = 'draining' | 'low_battery';

const OVERVIEW_TOPICS: ChangeTopic[] = [
  'app',
  'seat',
  'wallet',
  'missions',
  'settings',
  'preferences',
];
const OVERVIEW_BURST_MS = 100;

/** The person's hold on the seat: it opens one market at a time, and says what changes. */
export class Operator {
  readonly host: Host;
  readonly preferences: Preferences;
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
    this.host = options.host;
    this.preferences = options.preferences;
    this.preferences.onChange(() => this.changed('preferences'));
    const refresh = inBursts<ChangeTopic>(systemClock, OVERVIEW_BURST_MS, () => this.#refresh());
    this.onChange((topic) => OVERVIEW_TOPICS.includes(topic) && refresh(topic));
  }

  get home(): Home {
    return homeOf(this.preferences.values.market, this.#options.home);
  }

  get openNode(): SellerNode | undefined {
    return this.#seat?.node;
  }

  /** Throws the reason when there is none. */
  get node(): SellerNode {
    if (this.#seat) return this.#seat.node;
    throw problemFrom(this.#failure ?? { code: 'not_open', sentence: 'The seat is not open yet.' });
  }

  get practice(): Practice {
    if (this.#seat?.practice) return this.#seat.practice;
    throw new Problem('not_practising', 'The practice market is not running.');
  }

  overview(): Overview {
    const { market, joined } = this.preferences.values;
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
    return this.#turns.run('seat', async () => {
      try {
        await this.#closeSeat();
        const { market, joined } = this.preferences.values;
        const inSetup = market === 'live' && !joined;
        if (inSetup && !holdsSeat(this.home)) return this.#enter('setup');
        const seat = await openSeat(market, this.home, this.#options);
        this.#seat = seat;
        seat.node.store.onChange(({ topic }) => this.changed(topic));
        seat.node.agents.onChange(() => this.changed('seat'));
        seat.node.seat.onNotice((notice) => this.announce(notice));
        for (const hold of this.#holds) seat.node.seat.setHold(hold, true);
        this.#enter(inSetup ? 'setup' : 'starting');
        // Proving an agent can take a minute, and must not keep the next turn waiting.
        if (!inSetup) void this.#start(seat);
      } catch (error) {
        this.#enter('failed', reasonOf(error));
      }
    });
  }

  /** Never rejects: whatever a failed close leaves behind, the next start reconciles. */
  close(): Promise<void> {
    return this.#turns.run('seat', () => this.#closeSeat()).catch(() => {});
  }

  restart(): Promise<void> {
    this.#requireIdle();
    return this.open();
  }

  async switchTo(market: Market): Promise<void> {
    if (market === this.preferences.values.market) return;
    this.#requireIdle();
    this.preferences.update({ market });
    this.doctor = this.#newDoctor();
    await this.open();
  }

  /** The one step that joins a real market. */
  goLive(): Promise<void> {
    this.#requireIdle();
    this.preferences.update({ market: 'live', joined: true });
    return this.open();
  }

  /** Works on the file alone when the seat could not open, since the file may be why. */
  async saveSettings(patch: ConfigPatch): Promise<void> {
    const node = this.openNode;
    if (node) this.#restartPending ||= node.saveSettings(patch).needsRestart;
    else saveConfig(this.home, patch);
    this.changed('settings');
    const reopen = this.#restartPending || this.#state === 'failed';
    if (reopen && !this.overview().seat?.busy) await this.open();
  }

  setPaused(paused: boolean): void {
    this.node.seat.setHold('paused', paused);
  }

  /** These holds are about this computer, so they carry over to whichever seat opens next. */
  hold(code: ComputerHold, held: boolean): void {
    if (held) this.#holds.add(code);
    else this.#holds.delete(code);
    this.openNode?.seat.setHold(code, held);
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
      return runDoctor(this.openNode ?? { home: this.home }, { ...options, canary });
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

  async #start(seat: OpenSeat): Promise<void> {
    try {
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
  }

  #refresh(): void {
    const overview = this.overview();
    this.#overviews.emit(overview);
    this.changed('overview');
    if (this.#restartPending && !overview.seat?.busy) void this.open();
  }

  #requireIdle(): void {
    const busy = this.overview().seat?.busy;
    if (!busy) return;
    throw new Problem('busy', `The seat is working on ${count(busy, 'job')}.`, {
      fix: 'Pause it, and try again when the work has ended.',
    });
  }

  #newDoctor(): DoctorRun {
    return new DoctorRun(() => this.changed('doctor'));
  }
}
