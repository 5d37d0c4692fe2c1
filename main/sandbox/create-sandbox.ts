import { readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '../platform/folders.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { clusterBackend } from './backends/cluster/cluster-backend.ts';
import { containerBackend } from './backends/container/container-backend.ts';
import { hostBackend } from './backends/host/host-backend.ts';
import { leftoverMark } from './job-environment.ts';
import { checkLimits } from './limits.ts';
import { runsInContainers } from './modes.ts';
import { ProcessTree, MARK_VARIABLE } from './process-tree.ts';
import type { Sandbox, SandboxContext } from './sandbox.ts';
import { selfTest } from './self-test.ts';
import { Toolchains } from './toolchains/toolchains.ts';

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
  const given = { ...options, env: options.env ?? process.env };
  const toolchains = new Toolchains(given, () => sandbox);
  const context = { ...given, toolchains };
  const { mode } = context.config().sandbox;
  const containers = mode === 'kubernetes' ? clusterBackend(context) : containerBackend(context);
  const backend = runsInContainers(mode) ? containers : hostBackend(mode, context);

  const sandbox: Sandbox = {
    mode,
    toolchains,
    caches: backend.caches,
    reservations: backend.reservations,
    check: async (job) => (await backend.check?.(job)) ?? 'Jobs do not run in containers.',
    whyNoStrangers: () => backend.whyNoStrangers?.(),

    async open(spec) {
      if (!/^[\w-]+$/.test(spec.id)) {
        throw new Problem('bad_box', "A box's id is not a plain name.");
      }
      checkLimits(context.config().sandbox.limits);
      return (spec.image ? containers : backend).open(spec);
    },

    unenforced: () => backend.unenforced(() => sandbox.selfTest()),
    selfTest: () =>
      backend.selfTest?.((alsoTry) => selfTest(sandbox, context, alsoTry)) ??
      selfTest(sandbox, context),

    async reap() {
      const warn = (error: unknown) =>
        context.log.warn(`Could not clear what an earlier run left: ${messageOf(error)}`);
      await reapHost(context).catch(warn);
      await backend.reap?.().catch(warn);
    },
  };
  return sandbox;
}
