import { type Clock, sleep } from '../platform/clock.ts';
import { oneLine } from '../platform/text.ts';
import type { JobProcess, ProcessView } from '../sandbox/sandbox.ts';
import { MCP_SERVER_VARIABLE } from './mcp-servers.ts';

const SETTLE_MS = 500;
const LONGEST_WAIT_MS = 20_000;
const MOST_NAMED = 10;

type Process = ProcessView['processes'][number];

interface Waiting {
  clock: Clock;
  signal: AbortSignal;
  usedTools: boolean;
  onWait: () => void;
}

/** Finds the commands that a model left running when it ended its turn. */
export class BackgroundWork {
  readonly #job: JobProcess;
  readonly #helpers: RegExp | undefined;
  readonly #agentsOwn = new Set<number>();
  /** The model was last told that something still runs. */
  #someWereLeft = false;

  constructor(job: JobProcess, helpers: RegExp | undefined) {
    this.#job = job;
    this.#helpers = helpers;
  }

  /** Call it before the first prompt: all that runs then is the agent's own. */
  async noteOwnProcesses(): Promise<void> {
    for (const { pid } of await this.#processes()) this.#agentsOwn.add(pid);
  }

  /** Gives them a while to end, and names those that were running, one to a line. */
  async waitFor({ clock, signal, usedTools, onWait }: Waiting): Promise<string | undefined> {
    // A model that has used no tool since the last look has started nothing.
    if (!usedTools && !this.#someWereLeft) return undefined;
    this.#someWereLeft = false;
    if ((await this.#running()).length === 0) return undefined;
    // The agent's own short commands, such as a last `git status`, are over by then.
    await sleep(clock, SETTLE_MS, signal);
    const found = await this.#running();
    if (found.length > 0) onWait();
    let left = found;
    for (let waited = 0; left.length > 0 && waited < LONGEST_WAIT_MS; waited += SETTLE_MS) {
      await sleep(clock, SETTLE_MS, signal);
      left = await this.#running();
    }
    this.#someWereLeft = left.length > 0;
    const line = (state: string) => (process: Process) =>
      `- ${state} (pid ${process.pid}): ${oneLine(process.command, 200)}`;
    const ended = found.filter(({ pid }) => !left.some((other) => other.pid === pid));
    const lines = [...left.map(line('still running')), ...ended.map(line('has ended'))];
    return lines.slice(0, MOST_NAMED).join('\n') || undefined;
  }

  async #processes(): Promise<Process[]> {
    return (await this.#job.view([MCP_SERVER_VARIABLE]))?.processes ?? [];
  }

  async #running(): Promise<Process[]> {
    const helping = new Set<number>();
    return (await this.#processes()).filter(({ pid, parent, command, variables }) => {
      if (this.#agentsOwn.has(pid) && variables.length === 0) return false;
      if (variables.length > 0 || helping.has(parent) || this.#helpers?.test(command))
        helping.add(pid);
      return !helping.has(pid);
    });
  }
}
