import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { usedOnVolume } from '../disk-meter.ts';
import { breachedBy, MB } from '../limits.ts';
import { readProc, readProcessTable } from '../process-table.ts';
import { INSIDE, type SupervisorCalls } from './supervisor-calls.ts';

const OOM_COUNTERS = ['memory.events', 'memory/memory.oom_control'];

function wasOomKilled(): boolean {
  return OOM_COUNTERS.map((name) => `/sys/fs/cgroup/${name}`).some(
    (file) => fs.existsSync(file) && /^oom_kill [1-9]/m.test(fs.readFileSync(file, 'utf8')),
  );
}

/** With no capabilities nobody can chown, so a file changes hands by being made again. */
function adoptEntries(from: Buffer, to: Buffer): void {
  for (const name of fs.readdirSync(from, 'buffer')) {
    const within = (folder: Buffer) => Buffer.concat([folder, Buffer.from('/'), name]);
    const [source, target] = [within(from), within(to)];
    const entry = fs.lstatSync(source);
    if (entry.isDirectory()) {
      fs.mkdirSync(target);
      adoptEntries(source, target);
      fs.rmdirSync(source);
      continue;
    }
    if (entry.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source, 'buffer'), target);
    else fs.writeFileSync(target, fs.readFileSync(source), { mode: entry.mode & 0o777 });
    fs.unlinkSync(source);
  }
}

/** What a supervisor does in a container, where the host can neither look nor write. */
export const containerCalls: Omit<SupervisorCalls, 'hello' | 'run' | 'kill' | 'view'> = {
  layOut({ sharedWork }) {
    // The git worker's checkout must be open to the job, and its own files lie behind a closed folder.
    process.umask(0);
    fs.mkdirSync(INSIDE.gitWorkerHome, 0o700);
    fs.mkdirSync(INSIDE.copies, 0o755);
    // A copied script looks upwards for its package, and the job can write the folder above this.
    fs.writeFileSync(`${INSIDE.copies}/package.json`, '{}', { mode: 0o444 });
    if (sharedWork) fs.mkdirSync(INSIDE.work, 0o777);
  },

  place({ path, base64, mode }) {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o755 });
    fs.writeFileSync(path, Buffer.from(base64, 'base64'), { mode });
  },

  adoptWork() {
    const aside = fs.mkdtempSync(`${INSIDE.root}/checkout-`);
    for (const name of fs.readdirSync(INSIDE.work, 'buffer')) {
      const within = (folder: string) => Buffer.concat([Buffer.from(`${folder}/`), name]);
      fs.renameSync(within(INSIDE.work), within(aside));
    }
    adoptEntries(Buffer.from(aside), Buffer.from(INSIDE.work));
    fs.rmdirSync(aside);
  },

  shareWork() {
    // It complains of the folder itself, which is the git worker's, and does the rest.
    spawnSync('chmod', ['-R', 'u+r,go+rX', INSIDE.work], { stdio: 'ignore' });
  },

  inspect({ jobUid, limits, bytesElsewhere }) {
    const table = readProcessTable();
    const owner = new RegExp(`^Uid:\\s+${jobUid}\\s`, 'm');
    const rows = table.pids
      .filter((pid) => owner.test(readProc(`${pid}/status`)))
      .flatMap((pid) => table.row(pid) ?? [])
      .filter((row) => !row.dead);
    const jobProcesses = rows.length;
    const stored = usedOnVolume(INSIDE.root) + usedOnVolume(INSIDE.temp) + bytesElsewhere;
    if (stored > limits.disk_mb * MB) return { breach: 'disk_mb', jobProcesses };
    return { breach: wasOomKilled() ? 'memory_mb' : breachedBy(rows, table, limits), jobProcesses };
  },
};
