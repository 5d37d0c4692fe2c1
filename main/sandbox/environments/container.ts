import { removeFolder } from '../../platform/folders.ts';
import { type ContainerEngine, findEngine, reapContainers } from '../backends/container/engine.ts';
import { findNodeToLend } from '../backends/container/layouts.ts';
import { ClusterImage } from './cluster-image.ts';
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

type Containers = ContainerEngine | 'cluster';

/** Where a buyer's image can run. */
export async function findContainers({ config, env, home, sandbox }: Parts): Promise<Containers> {
  if (sandbox.mode === 'kubernetes') return 'cluster';
  const engine = await findEngine(config().sandbox, env);
  await findNodeToLend(engine, config().sandbox.image);
  // Outside `docker` mode nothing else does this. What fails here goes at a later start.
  await reapContainers(engine, home).catch(() => {});
  return engine;
}

export function imageEnvironment(engine: Containers, declared: string, parts: Parts): Environment {
  const image =
    engine === 'cluster'
      ? new ClusterImage(declared, parts)
      : new DeclaredImage(declared, engine, parts);

  async function stage(tree: Tree, context: CheckContext): Promise<Stage> {
    const { onRefused, deadline } = context;
    const { entrypoint, variables } = await image.settings();
    const filesFrom = await exportToScratch(tree, parts.home);
    const { name, mayPull } = image;
    const box = await parts.sandbox
      .open({
        id: 'checks',
        image: { name, filesFrom, mayPull },
        onRefused,
        deadline,
        signal: context.signal,
      })
      .finally(() => removeFolder(filesFrom));
    return {
      // That is a cluster which ignores its network policy.
      net: parts.sandbox.whyNoStrangers() ? 'open' : 'denied',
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
