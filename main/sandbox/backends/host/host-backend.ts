import { Problem } from '../../../platform/problem.ts';
import { cacheFolders } from '../../caches/cache-folders.ts';
import { Caches, withCaches } from '../../caches/caches.ts';
import type { SandboxContext } from '../../sandbox.ts';
import type { Backend } from '../backend.ts';
import { bubblewrap } from './bubblewrap.ts';
import { type Confinement, openHostBox } from './host-box.ts';
import { unconfined, underLauncher } from './launcher.ts';
import { seatbelt } from './seatbelt.ts';

type HostMode = 'builtin' | 'launcher' | 'none';

export async function confinementFor(
  mode: HostMode,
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

/** Jobs as processes of this computer. */
export function hostBackend(mode: HostMode, context: SandboxContext): Backend {
  const caches = new Caches(cacheFolders(context.home), context);
  return {
    caches,

    async open(spec) {
      const confinement = await confinementFor(mode, context);
      // A launcher shows every job the same folders, so it cannot keep owners' caches apart.
      const lease = mode === 'launcher' ? undefined : await caches.lease(spec);
      return withCaches(lease, () => openHostBox(spec, { confinement, caches: lease }, context));
    },

    async unenforced(selfTest) {
      if (mode === 'builtin') return [];
      if (mode === 'launcher' && (await selfTest()).networkCut) return [];
      return process.platform === 'win32' ? ['memory_mb', 'processes', 'network'] : ['network'];
    },
  };
}
