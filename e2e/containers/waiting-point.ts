import { randomInt } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readProc } from '../../main/sandbox/process-table.ts';

/** A Pod takes seconds on quiet cores, and CI has other files running. */
export const PATIENTLY = { timeout: 240_000, interval: 200 };

/** A command at which jobs wait, until the test has seen them there and lets them go on. */
export function waitingPoint() {
  const seconds = `900.${randomInt(1e8, 1e9)}`;
  const isWaiting = (pid) => readProc(`${pid}/cmdline`) === `sleep\0${seconds}\0`;
  const waiting = () => readdirSync('/proc').filter(Number).filter(isWaiting);
  return {
    command: `sleep ${seconds}`,
    waiting,

    /** Gives their pids. `before` are those of an earlier try, which do not count. */
    async reached(jobs = 1, before = []) {
      for (const end = Date.now() + PATIENTLY.timeout; ; await sleep(PATIENTLY.interval)) {
        const fresh = waiting().filter((pid) => !before.includes(pid));
        if (fresh.length === jobs) return fresh;
        if (Date.now() > end) throw new Error(`${fresh.length} of ${jobs} jobs came to the wait.`);
      }
    },

    release(pids = waiting()) {
      for (const pid of pids.filter(isWaiting)) process.kill(Number(pid));
    },
  };
}
