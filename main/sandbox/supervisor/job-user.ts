// Runs in supervisors, so it uses nothing newer than Node 18.
import {
  type ProcessRow,
  type ProcessTable,
  readProc,
  readProcessTable,
} from '../process-table.ts';
import { signalIfAlive } from '../process-tree.ts';
import { IDLE_MARK } from './supervisor-calls.ts';

/** The living processes of this uid in a container, less the one that keeps a Pod's open. */
export function processesOfJob(table: ProcessTable, uid: number): ProcessRow[] {
  const owner = new RegExp(`^Uid:\\s+${uid}\\s`, 'm');
  const rows = table.pids
    .filter((pid) => owner.test(readProc(`${pid}/status`)))
    .flatMap((pid) => table.row(pid) ?? [])
    .filter((row) => !row.dead);
  // Only a process that was started from outside has no parent here.
  const idle = rows.find((row) => row.parent === 0 && table.command(row.pid).includes(IDLE_MARK));
  return rows.filter((row) => row !== idle);
}

/** For a Pod only: it signals every other process of this user that is in sight. */
export function killAllButIdle(): void {
  // All are frozen at once, so that none can start another meanwhile.
  signalIfAlive(-1, 'SIGSTOP');
  for (const { pid } of processesOfJob(readProcessTable(), process.getuid?.() ?? -1)) {
    if (pid !== process.pid) signalIfAlive(pid, 'SIGKILL');
  }
  signalIfAlive(-1, 'SIGCONT');
}
