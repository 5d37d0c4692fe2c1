import type { SandboxContext } from '../../sandbox.ts';
import type { Backend } from '../backend.ts';
import { openContainerBox } from './container-box.ts';
import { type ContainerEngine, findEngine, reapContainers } from './engine.ts';

/** Jobs as containers of Docker or Podman. */
export function containerBackend(context: SandboxContext): Backend {
  let found: ContainerEngine | undefined;
  const engine = async () => (found ??= await findEngine(context.config().sandbox, context.env));
  return {
    open: async (spec) => openContainerBox(spec, await engine(), context),
    unenforced: async () => [],
    reap: async () => reapContainers(await engine(), context.home),
  };
}
