import type { Cancel } from '../platform/clock.ts';
import { messageOf, type Reason, reasonOf } from '../platform/problem.ts';
import type { Usage } from '../protocol/job.ts';
import { despiteFullDisk } from './full-disk.ts';
import { GateLog } from './gate-log.ts';
import { LetterWriter, type Step } from './letter-writer.ts';
import { filesOf, type MissionParts } from './parts.ts';
import { addFacts, type Facts, type GateRun, recordOf } from './records.ts';
import { Transcript } from './transcript.ts';
import { NO_USAGE } from './usage.ts';
import type { Activity, RefusedHost } from '../api/views/missions.ts';

const ANNOUNCE_EVERY_MS = 100;
const MOST_REFUSED_HOSTS = 20;

/** One live run of a mission: its letters, its logs, what it has used and what it must put away. */
export class Run {
  readonly parts: MissionParts;
  readonly id: string;
  readonly signal: AbortSignal;
  readonly letterWriter: LetterWriter;
  activity: Activity = 'queued';
  usage: Usage;
  /** The store would not take a step. The mission is then left as recorded, and not failed. */
  storeFailed = false;
  readonly #cleanups: (() => unknown)[] = [];
  #learnt: Partial<Facts> = {};
  #transcript?: Transcript;
  #gateLog?: GateLog;
  #cancelAnnouncement?: Cancel;

  constructor(parts: MissionParts, id: string, signal: AbortSignal) {
    this.parts = parts;
    this.id = id;
    this.signal = signal;
    this.letterWriter = new LetterWriter(parts, id);
    this.usage = recordOf(parts.store, id).facts.usage ?? NO_USAGE;
  }

  get transcript(): Transcript {
    const { home, redact } = this.parts;
    this.#transcript ??= new Transcript(filesOf(home, this.id).transcript, redact, this.announce);
    return this.#transcript;
  }

  get gateLog(): GateLog {
    this.#gateLog ??= new GateLog(filesOf(this.parts.home, this.id).gateLog, this.announce);
    return this.#gateLog;
  }

  show(activity: Activity): void {
    this.activity = activity;
    this.announce();
  }

  /** What is recorded, and what has been learnt since. */
  get facts(): Facts {
    return { ...recordOf(this.parts.store, this.id).facts, ...this.#learnt };
  }

  /** Recorded with the next step, which saves a write to the store. */
  learn(facts: Partial<Facts>): void {
    Object.assign(this.#learnt, facts);
  }

  tell(step: Step, learnt: Partial<Facts> = {}): void {
    this.#write(learnt, (facts) => this.letterWriter.tell(step, facts));
  }

  /** Tells the step as soon as the disk takes it. */
  advance(step: Step, learnt?: Partial<Facts>): Promise<void> {
    return despiteFullDisk(this, () => this.tell(step, learnt));
  }

  record(learnt: Partial<Facts>): void {
    this.#write(learnt, (facts) => addFacts(this.parts.store, this.id, facts));
  }

  /** Whoever ended the run knows why better than the step that it interrupted. */
  causeOf(error: unknown): Reason {
    return reasonOf(this.signal.aborted ? this.signal.reason : error);
  }

  /** For a box. A stranger's job chooses the hosts, so only the first few are kept. */
  readonly noteRefused = (host: string, port: number, why?: RefusedHost['why']): void => {
    try {
      const { refusedHosts: known = [] } = this.facts;
      const isKnown = known.some((each) => each.host === host && each.port === port);
      if (isKnown || known.length >= MOST_REFUSED_HOSTS) return;
      const refusedHosts = [...known, { host, port, why: why ?? 'not_listed' }];
      addFacts(this.parts.store, this.id, { refusedHosts });
    } catch (error) {
      this.parts.log.warn(`A refused host was not recorded: ${messageOf(error)}`);
    }
  };

  /** Evidence is never offered for a log that could not be saved. */
  async sealGate(
    gate: Pick<GateRun, 'type' | 'command' | 'exitStatus' | 'startedAt'>,
  ): Promise<GateRun> {
    // An import refuses a gate that took no time.
    const endedAt = Math.max(this.parts.clock.now(), gate.startedAt + 1);
    return { ...gate, endedAt, ...(await despiteFullDisk(this, () => this.gateLog.seal())) };
  }

  /** Runs in `close`, last first. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.unshift(cleanup);
  }

  async close(): Promise<void> {
    this.#transcript?.close();
    this.#gateLog?.close();
    this.#cancelAnnouncement?.();
    for (const cleanup of this.#cleanups) {
      try {
        await cleanup();
      } catch (error) {
        const { confidential } = recordOf(this.parts.store, this.id).facts;
        const cause = confidential ? reasonOf(error).code : messageOf(error);
        this.parts.log.warn(`Mission ${this.id} left files for retention to remove: ${cause}`);
      }
    }
  }

  #write(learnt: Partial<Facts>, action: (facts: Partial<Facts>) => void): void {
    try {
      action({ ...this.#learnt, ...learnt, usage: this.usage });
      this.#learnt = {};
      this.storeFailed = false;
    } catch (error) {
      const { code } = reasonOf(error);
      this.storeFailed = ['disk_unwritable', 'store_damaged', 'unexpected'].includes(code);
      throw error;
    }
  }

  readonly announce = (): void => {
    this.#cancelAnnouncement ??= this.parts.clock.after(ANNOUNCE_EVERY_MS, () => {
      this.#cancelAnnouncement = undefined;
      this.parts.store.changed('missions', this.id);
    });
  };
}
