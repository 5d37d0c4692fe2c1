import { removeFolder } from '../../platform/folders.ts';
import { type ContainerEngine, findEngine, reapContainers } from '../backends/container/engine.ts';
import { findNodeToLend } from '../backends/container/layouts.ts';
import {
  type Environment,
  exportToScratch,
  follow,
  type Parts,
  type Stage,
  type Tree,
} from './environment.ts';
import { DeclaredImage } from './image.ts';
import type { CheckContext } from './types.ts';

/** An engine that can run a buyer's image. */
export async function findContainers({ config, env, home }: Parts): Promise<ContainerEngine> {
  const engine = await findEngine(config().sandbox, env);
  await findNodeToLend(engine, config().sandbox.image);
  // Outside `docker` mode nothing else does this. What fails here goes at a later start.
  await reapContainers(engine, home).catch(() => {});
  return engine;
}

export function imageEnvironment(
  engine: ContainerEngine,
  declared: string,
  parts: Parts,
): Environment {
  const image = new DeclaredImage(declared, engine, parts);

  async function stage(tree: Tree, { onRefused }: CheckContext): Promise<Stage> {
    const { entrypoint, variables } = await image.settings();
    const filesFrom = await exportToScratch(tree, parts.home);
    const box = await parts.sandbox
      .open({ id: 'checks', image: { name: image.name, filesFrom }, onRefused })
      .finally(() => removeFolder(filesFrom));
    return {
      net: 'denied',
      async run({ argv, posture, timeoutMs, signal }, onOutput) {
        const job = await box.spawn({
          argv: [...entrypoint, ...argv],
          env: variables,
          network: posture === 'checks' ? 'none' : 'policy',
          timeoutMs,
          signal,
        });
        job.stdin.end();
        return follow(job, onOutput);
      },
      close: () => box.close(),
    };
  }

  return {
    provision: (_base, context) => image.provide(context),
    stage,
    close: () => image.release(),
  };
}
