import { Problem } from '../platform/problem.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { fillWorkFolder } from './checkout.ts';
import { buildDelivery } from './commit.ts';
import type { Site, SiteSpec } from './site.ts';
import { takeSnapshot } from './snapshot.ts';
import { hasLookalikePaths } from './tree.ts';

export async function openHostSite(
  sandbox: Sandbox,
  workDir: string,
  site: SiteSpec,
): Promise<Site> {
  const { spec, gitDir, stage, request, signal } = site;
  if (process.platform !== 'linux' && hasLookalikePaths(stage.listing)) {
    throw new Problem(
      'unsafe_tree',
      'The repository holds names that this file system cannot tell apart.',
      {
        fix: 'Container delivery can take such jobs.',
      },
    );
  }
  await fillWorkFolder(
    gitDir,
    { workDir, start: stage.start, roomBytes: request.maxBytes },
    signal,
  );
  const { missionId: id, cacheOwner, onRefused } = spec;
  const box = await sandbox.open({ id, hostDir: workDir, cacheOwner, onRefused });
  return {
    box,
    async snapshot() {
      await box.endJobProcesses();
      return takeSnapshot(gitDir, workDir, stage.listing, request);
    },
    commit: (tree, plan) => buildDelivery(gitDir, stage.base, tree, plan),
  };
}
