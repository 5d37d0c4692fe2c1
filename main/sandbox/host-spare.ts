import { mkdirSync, readdirSync, realpathSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { removeFolder } from '../platform/folders.ts';
import {
  type Confinement,
  makeFolders,
  openHostBox,
  type Standby,
  startSupervisor,
} from './host-box.ts';
import { within } from './job-process.ts';
import type { Command, SandboxContext } from './sandbox.ts';
import type { Spare } from './spares.ts';
import { newMark } from './job-environment.ts';

const LONGEST_START_MS = 30_000;

/** A mount follows its folder, so the mounted one takes the place and the entries of the job's. */
function replaceFolder(folder: string, mounted: string): void {
  const pathIn = (parent: string, name: Buffer) => Buffer.concat([Buffer.from(`${parent}/`), name]);
  for (const name of readdirSync(folder, 'buffer')) {
    renameSync(pathIn(folder, name), pathIn(mounted, name));
  }
  renameSync(mounted, folder);
}

/** A sandbox that waits with the mounts of `likely`. A command that needs others gets its own. */
export async function startHostSpare(
  likely: Command,
  confinement: Confinement,
  context: SandboxContext,
): Promise<Spare | undefined> {
  const { home } = context;
  const id = newMark(home);
  const mounted = join(home.workDir, id);
  mkdirSync(mounted, { recursive: true, mode: 0o700 });
  const box = makeFolders({ id, hostDir: mounted }, confinement, context);
  const removeFolders = () => Promise.all([mounted, box.scratchDir].map(removeFolder));
  const plan = (await confinement.plan(likely, box, id, []).catch(() => undefined))?.supervisor;
  if (!plan) return removeFolders().then(() => undefined);
  const started = startSupervisor(plan, id);
  // The folder may move only once it is mounted.
  let alive = (await within(LONGEST_START_MS, started.supervisor.ready)) === true;
  void started.supervisor.gone.then(() => (alive = false));
  const end = () => started.processes.end();
  return {
    become(spec) {
      const { hostDir, nixDir } = spec;
      if (!alive || nixDir || !hostDir || dirname(hostDir) !== home.workDir) return undefined;
      if (statSync(hostDir).dev !== statSync(mounted).dev) return undefined;
      replaceFolder(hostDir, mounted);
      const argv = plan.argv.map((word) => (word === box.workDir ? realpathSync(hostDir) : word));
      const suits: Standby['suits'] = (wanted) => alive && isDeepStrictEqual(wanted?.argv, argv);
      const standby = { ...started, id, scratchDir: box.scratchDir, suits, end };
      return openHostBox(spec, confinement, context, standby);
    },
    async discard() {
      await end();
      await removeFolders();
    },
  };
}
