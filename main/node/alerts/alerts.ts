// Alerts for a phone. Every sentence is written here, so no task, name, address or error can get out.
import type { Clock } from '../../platform/clock.ts';
import { count } from '../../platform/text.ts';
import type { News } from '../../api/events.ts';
import type { Config } from '../../api/views/config.ts';
import type { EarningCode } from '../../api/views/market.ts';
import type { Overview } from '../../api/views/overview.ts';
import type { DayEarnings } from '../../api/views/wallet.ts';
import type { Alert } from './webhook.ts';

/** A relay that drops for a moment is no reason to wake anybody. */
const TROUBLE_GRACE_MS = 120_000;
/** Between two alerts of one kind, and after the webhook has failed. */
const QUIET_MS = 60_000;

/** The operator chose these, so they are no trouble. */
const CHOSEN: string[] = ['earning', 'paused', 'draining', 'outside_hours', 'retired'];
const TROUBLE: Partial<Record<EarningCode | Overview['state'], string>> = {
  starting: 'It has not finished starting.',
  failed: 'It could not start.',
  locked: 'It waits for its passphrase.',
  relay_down: 'It cannot reach the relay.',
  not_linked: 'Its key is not linked to an account.',
  no_agent: 'No agent is working.',
  nobody_admitted: 'Nobody may hire it.',
  low_battery: 'The battery is low.',
  disk_unwritable: 'The disk is nearly full.',
  twin_seat: 'Another copy of it is live.',
  remote_down: 'It cannot reach the git host.',
  mint_down: 'It cannot reach the mint.',
  sandbox_down: 'Its container engine or cluster cannot run jobs.',
};

/** What has been told, which outlasts the process so that a restart repeats nothing. */
export interface Told {
  trouble?: boolean;
  summaryDay?: string;
}

export interface AlertParts {
  clock: Clock;
  /** Undefined while alerts are off. */
  settings(): Config['alerts'] | undefined;
  overview(): Overview;
  yesterday(): DayEarnings | undefined;
  /** Says whether the webhook took it. */
  send(alert: Alert): Promise<boolean>;
  told: Told;
  saveTold(told: Told): void;
}

const codeOf = ({ state, seat }: Overview) =>
  state === 'running' && seat ? seat.status.earning.code : state;

/** Decides what is due. Nothing counts as told until the webhook has taken it. */
export class Alerts {
  readonly #parts: AlertParts;
  readonly #untold = { approval: 0, failure: 0 };
  readonly #quietUntil = { approval: 0, failure: 0, all: 0 };
  #troubleSince: number | undefined;
  #told: Told;

  constructor(parts: AlertParts) {
    this.#parts = parts;
    this.#told = parts.told;
  }

  /** Says whether it calls for an alert. */
  note({ kind }: News): boolean {
    if ((kind !== 'approval' && kind !== 'failure') || !this.#parts.settings()) return false;
    this.#untold[kind]++;
    return true;
  }

  /** One call at a time. When the process is `ending`, nothing can wait for later. */
  async sendWhatIsDue({ ending = false } = {}): Promise<void> {
    const settings = this.#parts.settings();
    if (!settings) return;
    const code = codeOf(this.#parts.overview());
    if (ending) Object.assign(this.#quietUntil, { approval: 0, failure: 0 });
    await this.#tellTrouble(code, ending && code === 'failed');
    await this.#tellCount('approval', (times) => ({
      title: 'An offer awaits your approval',
      body: `Waiting for you: ${count(times, 'new offer')}. See the app, or "boxseat offers".`,
    }));
    await this.#tellCount('failure', (times) => ({
      title: 'A job failed',
      body: `Failed: ${count(times, 'job')}. See the app, or "boxseat mission list".`,
    }));
    if (settings.daily_summary && !ending) await this.#tellSummary(settings.summary_hour, code);
  }

  async #tellTrouble(code: ReturnType<typeof codeOf>, atOnce: boolean): Promise<void> {
    const now = this.#parts.clock.now();
    if (CHOSEN.includes(code)) {
      this.#troubleSince = undefined;
      if (code !== 'earning' || !this.#told.trouble) return;
      const alert = { title: 'Boxseat is earning again', body: 'The seat is open for work.' };
      if (await this.#send(alert)) this.#remember({ trouble: false });
      return;
    }
    this.#troubleSince ??= now;
    if (this.#told.trouble || (!atOnce && now - this.#troubleSince < TROUBLE_GRACE_MS)) return;
    const body = `${TROUBLE[code] ?? 'It takes no work.'} See the app, or "boxseat status".`;
    if (await this.#send({ title: 'Boxseat has stopped earning', body, urgent: true })) {
      this.#remember({ trouble: true });
    }
  }

  async #tellCount(
    kind: 'approval' | 'failure',
    alertFor: (times: number) => Alert,
  ): Promise<void> {
    const { clock } = this.#parts;
    const times = this.#untold[kind];
    if (times === 0 || clock.now() < this.#quietUntil[kind]) return;
    if (!(await this.#send(alertFor(times)))) return;
    this.#untold[kind] -= times;
    this.#quietUntil[kind] = clock.now() + QUIET_MS;
  }

  async #tellSummary(hour: number, code: string): Promise<void> {
    const now = new Date(this.#parts.clock.now());
    const summaryDay = now.toLocaleDateString('sv');
    if (now.getHours() < hour || this.#told.summaryDay === summaryDay || code === 'starting')
      return;
    const earned = this.#parts.yesterday();
    if (!earned) return;
    const state = code === 'earning' ? 'open for work' : 'not taking work';
    const body = `Yesterday: ${count(earned.jobs, 'paid job')}, ${count(earned.keptSats, 'sat')} kept. The seat is ${state}.`;
    if (await this.#send({ title: 'Boxseat daily summary', body })) this.#remember({ summaryDay });
  }

  async #send(alert: Alert): Promise<boolean> {
    const { clock } = this.#parts;
    if (clock.now() < this.#quietUntil.all) return false;
    const taken = await this.#parts.send(alert);
    if (!taken) this.#quietUntil.all = clock.now() + QUIET_MS;
    return taken;
  }

  #remember(change: Told): void {
    this.#told = { ...this.#told, ...change };
    this.#parts.saveTold(this.#told);
  }
}
