import { setTimeout as delay } from 'node:timers/promises';
import { execFileSync } from '../platform/bare-process.ts';
import { type ProcessRow, type ProcessTable, readProcessTable } from './process-table.ts';

/** Every process of a job carries this variable, unless it takes the trouble to drop it. */
export const MARK_VARIABLE = 'BOXSEAT_JOB';
const LONGEST_ENDING_MS = 20_000;

export function signalIfAlive(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has gone already.
  }
}

/**
 * A process that leads its own session and all that came from it, found by descent, by session and
 * by the mark. A member is known by its pid and start time, so a reused pid is never taken for one.
 */
export class ProcessTree {
  readonly #isMarked: (environment: string) => boolean;
  readonly #members = new Map<number, number>();
  #leader: number | undefined;
  #since = 0;
  /** The leader's pid is not reused while its session has a member, and may be after that. */
  #ownsSession = false;
  /** Remembered so that each look reads only new processes. */
  #strangers = new Set<number>();

  constructor(isMarked: (environment: string) => boolean) {
    this.#isMarked = isMarked;
  }

  static #marked(mark: string): ProcessTree {
    return new ProcessTree((environment) => environment.includes(`${MARK_VARIABLE}=${mark}`));
  }

  /** One that is about to start, so no process that runs now can belong to it. */
  static ahead(mark: string): ProcessTree {
    const processes = ProcessTree.#marked(mark);
    processes.#strangers = new Set(readProcessTable().pids);
    return processes;
  }

  /** One whose owner has just died. Its leader may have gone too. */
  static left(mark: string, leader: number | undefined): ProcessTree {
    const processes = ProcessTree.#marked(mark);
    processes.ledBy(leader);
    return processes;
  }

  /** Call it in the same turn as the leader's spawn, while that pid cannot have been reused. */
  ledBy(leader: number | undefined): void {
    if (leader === undefined) return;
    const row = readProcessTable().row(leader);
    this.#leader = leader;
    this.#ownsSession = true;
    this.#since = row?.started ?? 0;
    this.#strangers.delete(leader);
    if (row) this.#members.set(row.pid, row.started);
  }

  living(table: ProcessTable = readProcessTable()): ProcessRow[] {
    const known = this.#strangers;
    const strangers = new Set(table.pids.filter((pid) => known.has(pid)));
    const rows = table.pids.flatMap((pid) => (known.has(pid) ? [] : (table.row(pid) ?? [])));
    const members = new Map<number, ProcessRow>();
    for (const row of rows.sort((a, b) => a.started - b.started)) {
      if (this.#belongs(row, members, table)) members.set(row.pid, row);
      else if (row.started < this.#since || strangers.has(row.parent)) strangers.add(row.pid);
    }
    this.#strangers = strangers;
    this.#ownsSession &&= members.size > 0;
    this.#members.clear();
    for (const row of members.values()) this.#members.set(row.pid, row.started);
    return [...members.values()].filter((row) => !row.dead);
  }

  #belongs(row: ProcessRow, members: Map<number, ProcessRow>, table: ProcessTable): boolean {
    if (row.started < this.#since || row.pid === process.pid) return false;
    if (this.#members.get(row.pid) === row.started || members.has(row.parent)) return true;
    if (row.session === this.#leader && this.#ownsSession) return true;
    return this.#isMarked(table.environment(row.pid));
  }

  /** Resolves when none is left: true, or false if the system would not let one die. */
  async end(): Promise<boolean> {
    if (process.platform === 'win32') return this.#endOnWindows();
    const giveUpAt = performance.now() + LONGEST_ENDING_MS;
    for (let wait = 1; performance.now() < giveUpAt; wait = Math.min(wait * 1.2, 100)) {
      const living = this.living();
      if (living.length === 0) return true;
      // Frozen first: a killed parent would leave its newest children with no trail.
      for (const { pid } of living) signalIfAlive(pid, 'SIGSTOP');
      for (const { pid } of this.living()) signalIfAlive(pid, 'SIGKILL');
      await delay(wait);
    }
    return false;
  }

  #endOnWindows(): boolean {
    if (this.#leader === undefined) return true;
    try {
      execFileSync('taskkill', ['/T', '/F', '/PID', String(this.#leader)], { stdio: 'ignore' });
    } catch {
      // It has gone already.
    }
    return true;
  }
}
