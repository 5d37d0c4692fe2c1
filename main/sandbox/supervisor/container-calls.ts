import * as fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { spawnSync } from '../../platform/bare-process.ts';
import { measureFolders, usedOnVolume } from '../disk-meter.ts';
import { breachedBy, MB } from '../limits.ts';
import { readProcessTable } from '../process-table.ts';
import { fillHome } from './home-contents.ts';
import { processesOfJob } from './job-user.ts';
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
    // Git knows an unchanged file by its time.
    fs.lutimesSync(target, entry.atimeMs / 1000, entry.mtimeMs / 1000);
    fs.unlinkSync(source);
  }
}

/** What a supervisor does in a container, where the host can neither look nor write. */
export const containerCalls: Omit<SupervisorCalls, 'hello' | 'run' | 'kill' | 'view'> = {
  layOut({ sharedWork }) {
    // The git worker's checkout must be open to the job, and its own files lie behind a closed folder.
    process.umask(0);
    fs.mkdirSync(INSIDE.gitWorkerHome, 0o700);
    // In a Pod, this one and the work folder are mounts.
    fs.mkdirSync(INSIDE.copies, { mode: 0o755, recursive: true });
    // A copied script looks upwards for its package, and the job can write the folder above this.
    fs.writeFileSync(`${INSIDE.copies}/package.json`, '{}', { mode: 0o444 });
    if (sharedWork) fs.mkdirSync(INSIDE.work, { mode: 0o777, recursive: true });
  },

  async place(entry, content) {
    const bytesOf = (path: string) => Buffer.from(path, 'latin1');
    const path = bytesOf(entry.path);
    fs.mkdirSync(bytesOf(dirname(entry.path)), { recursive: true, mode: 0o755 });
    if (entry.kind === 'folder') fs.mkdirSync(path);
    else if (entry.kind === 'link') fs.symlinkSync(bytesOf(entry.target), path);
    else await pipeline(content, fs.createWriteStream(path, { mode: entry.mode, flags: 'wx' }));
  },

  fillHome: (contents) => fillHome(INSIDE.home, contents),

  setWorkAside() {
    const aside = fs.mkdtempSync(`${INSIDE.work}/checkout-`);
    for (const name of fs.readdirSync(INSIDE.work, 'buffer')) {
      if (name.toString() === basename(aside)) continue;
      const within = (folder: string) => Buffer.concat([Buffer.from(`${folder}/`), name]);
      fs.renameSync(within(INSIDE.work), within(aside));
    }
    fs.chmodSync(aside, 0o777);
    return aside;
  },

  adoptWork: ({ aside }) => adoptEntries(Buffer.from(aside), Buffer.from(INSIDE.work)),

  removeAside: ({ aside }) => fs.rmdirSync(aside),

  shareWork() {
    // It complains of the folder itself, which is the git worker's, and does the rest.
    spawnSync('chmod', ['-R', 'u+r,go+rX', INSIDE.work], { stdio: 'ignore' });
  },

  keepAlive: () => fs.writeFileSync(INSIDE.keepAlive, ''),

  measureCaches: ({ mostBytes }) => measureFolders(Object.values(INSIDE.caches), mostBytes),

  inspect({ jobUid, limits, bytesElsewhere, ownDisks }) {
    const table = readProcessTable();
    const rows = processesOfJob(table, jobUid);
    const { shared } = INSIDE.caches;
    const cacheDiskBytes = fs.existsSync(shared) ? usedOnVolume(shared) : 0;
    const seen = { jobProcesses: rows.length, cacheDiskBytes };
    const stored = ownDisks.reduce((sum, path) => sum + usedOnVolume(path), bytesElsewhere);
    if (stored > limits.disk_mb * MB) return { ...seen, breach: 'disk_mb' };
    return { ...seen, breach: wasOomKilled() ? 'memory_mb' : breachedBy(rows, table, limits) };
  },
};
