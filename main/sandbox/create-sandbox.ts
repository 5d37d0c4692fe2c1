import { readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '../platform/folders.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import type { SandboxMode } from '../home/config/config.ts';
import { bubblewrap } from './bubblewrap.ts';
import { openContainerBox, startContainerSpare } from './container-box.ts';
import { type ContainerEngine, findEngine, reapContainers } from './engine.ts';
import { ProcessTree, MARK_VARIABLE } from './process-tree.ts';
import { type Confinement, openHostBox } from './host-box.ts';
import { startHostSpare } from './host-spare.ts';
import { unconfined, underLauncher } from './launcher.ts';
import { checkLimits } from './limits.ts';
import type { Box, BoxSpec, Command, Sandbox, SandboxContext } from './sandbox.ts';
import { seatbelt } from './seatbelt.ts';
import { selfTest } from './self-test.ts';
import { type Spare, Spares } from './spares.ts';
import { leftoverMark } from './job-environment.ts';

export async function confinementFor(
  mode: Exclude<SandboxMode, 'docker'>,
  context: SandboxContext,
  platform = process.platform,
): Promise<Confinement> {
  const { launcher } = context.config().sandbox;
  if (mode === 'none') return unconfined(context);
  if (platform !== 'linux' && platform !== 'darwin') {
    throw new Problem('no_sandbox_here', `The ${mode} sandbox runs on Linux and macOS only.`, {
      fix: 'Install Docker Desktop or Podman, and set mode = "docker" under [sandbox].',
    });
  }
  if (mode === 'builtin') return platform === 'linux' ? bubblewrap(context) : seatbelt(context);
  if (launcher.length > 0) return underLauncher(launcher, context);
  throw new Problem('no_launcher', 'The sandbox mode is launcher, but no launcher is set.', {
    fix: 'Set launcher = ["program", "argument"] under [sandbox], or set mode = "builtin".',
  });
}

async function reapHost({ home }: SandboxContext): Promise<void> {
  const marked = new RegExp(`${MARK_VARIABLE}=${leftoverMark(home)}`);
  if (process.platform !== 'win32') await new ProcessTree((env) => marked.test(env)).end();
  const leftover = new RegExp(`^${leftoverMark(home)}`);
  for (const root of [join(home.dir, 'boxes'), tmpdir(), home.workDir, home.dir]) {
    const names = await readdir(root).catch(() => []);
    for (const name of names.filter((name) => leftover.test(name))) {
      await removeFolder(join(root, name));
    }
  }
}

export function createSandbox(
  options: Omit<SandboxContext, 'env'> & { env?: NodeJS.ProcessEnv },
): Sandbox {
  const context = { ...options, env: options.env ?? process.env };
  const { mode } = context.config().sandbox;
  let found: ContainerEngine | undefined;
  const engine = async () => (found ??= await findEngine(context.config().sandbox, context.env));
  const spares = new Spares(() => JSON.stringify(context.config().sandbox));
  let startSpare: (() => Promise<Spare | undefined>) | undefined;
  /** What the latest agent needed to see, which the next job's will probably need too. */
  let likely: Command | undefined;
  let gitWorker: Command | undefined;

  async function openNew(spec: BoxSpec): Promise<Box> {
    if (mode === 'docker') return openContainerBox(spec, await engine(), context);
    return openHostBox(spec, await confinementFor(mode, context), context);
  }

  function learningFrom(box: Box, { fresh }: BoxSpec): Box {
    return {
      ...box,
      spawn(command) {
        const { argv, trusted, services } = command;
        if (trusted && services) likely = { argv, trusted, network: 'none', timeoutMs: 0 };
        if (command.user === 'git') gitWorker = command;
        return box.spawn(command);
      },
      async close() {
        if (startSpare && !fresh) spares.keep(startSpare);
        await box.close();
      },
    };
  }

  const sandbox: Sandbox = {
    mode,

    async open(spec) {
      if (!/^[\w-]+$/.test(spec.id))
        throw new Problem('bad_box', "A box's id is not a plain name.");
      checkLimits(context.config().sandbox.limits);
      // Whatever called for a new test may have outdated the spare as well.
      if (spec.fresh) spares.drop();
      const spare = spec.nixDir ? undefined : await spares.take(spec);
      return learningFrom(spare ?? (await openNew(spec)), spec);
    },

    expectJob(path) {
      if (mode === 'docker' && path === 'container') {
        startSpare = async () => startContainerSpare(gitWorker, await engine(), context);
      } else if (mode === 'builtin' && process.platform === 'linux') {
        startSpare = async () =>
          likely && startHostSpare(likely, await bubblewrap(context), context);
      }
      if (startSpare) spares.keep(startSpare);
    },

    close: () => spares.close(),

    async unenforced() {
      if (mode === 'builtin' || mode === 'docker') return [];
      if (mode === 'launcher' && (await sandbox.selfTest()).networkCut) return [];
      return process.platform === 'win32' ? ['memory_mb', 'processes', 'network'] : ['network'];
    },

    selfTest: () => selfTest(sandbox, context),

    async reap() {
      const warn = (error: unknown) =>
        context.log.warn(`Could not clear what an earlier run left: ${messageOf(error)}`);
      await reapHost(context).catch(warn);
      if (mode !== 'docker') return;
      await engine()
        .then((found) => reapContainers(found, context.home))
        .catch(warn);
    },
  };
  return sandbox;
}
