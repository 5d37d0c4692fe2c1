import { cacheVolumes } from './cache-volumes.ts';
import { Caches, withCaches } from '../../caches/caches.ts';
import type { SandboxContext } from '../../sandbox.ts';
import type { Backend } from '../backend.ts';
import { openContainerBox } from './container-box.ts';
import { EngineContainer } from './engine-container.ts';
import {
  type ContainerEngine,
  findEngine,
  hostFolderUser,
  reapContainers,
  requireImage,
} from './engine.ts';
import { declaredLayout, jobLayout, type Layout, OWN_USER } from './layouts.ts';

/** Jobs, and the checks that a buyer declares, as containers of Docker or Podman. */
export function containerBackend(context: SandboxContext): Backend {
  let found: ContainerEngine | undefined;
  const engineHere = async () =>
    (found ??= await findEngine(context.config().sandbox, context.env));
  const ownCaches = new Caches(cacheVolumes(engineHere, context), context);
  return {
    caches: ownCaches,

    async open(spec) {
      const engine = await engineHere();
      const { image, hostDir } = spec;
      const start = (layout: Layout) =>
        new EngineContainer(engine, context.config().sandbox, context.home, layout);
      if (image) {
        const layout = await declaredLayout(image.name, engine, context);
        return openContainerBox(spec, { container: start(layout) }, context);
      }
      const user = hostDir ? hostFolderUser(engine) : OWN_USER;
      const caches = await ownCaches.lease(spec, String(user.uid));
      return withCaches(caches, () => {
        const layout = jobLayout(context.config().sandbox.image, user, hostDir, caches);
        return openContainerBox(spec, { container: start(layout), caches }, context);
      });
    },

    async check({ needsHostFolder }) {
      const { sandbox } = context.config();
      const engine = (found = await findEngine(sandbox, context.env));
      await requireImage(engine, sandbox.image);
      if (needsHostFolder) hostFolderUser(engine);
      return `${engine.program} answers${engine.rootless ? ', rootless' : ''}.`;
    },

    unenforced: async () => [],
    reap: async () => reapContainers(await engineHere(), context.home),
  };
}
