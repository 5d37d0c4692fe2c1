import { Problem } from '../platform/problem.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { fillWorkFolder } from './checkout.ts';
import { buildDelivery } from './commit.ts';
import type { WorkFolder, WorkFolderSpec } from './work-folder.ts';
import { pathsWithSameName } from './payable.ts';
import { takeSnapshot } from './snapshot.ts';

export async function fillHostFolder(workDir: string, folder: WorkFolderSpec): Promise<void> {
  const { gitDir, prepared, request, signal } = folder;
  // Such names share one file on macOS and Windows, so one of them would seem to have been edited.
  if (process.platform !== 'linux' && pathsWithSameName(prepared.listing.keys()).length > 0) {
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
    { workDir, start: prepared.start, roomBytes: request.maxBytes },
    signal,
  );
}

export async function openHostFolder(
  sandbox: Sandbox,
  workDir: string,
  { spec, gitDir, prepared, request }: WorkFolderSpec,
): Promise<WorkFolder> {
  const { missionId: id, cacheOwner, onRefused } = spec;
  const box = await sandbox.open({ id, hostDir: workDir, cacheOwner, onRefused });
  return {
    box,
    async snapshot() {
      await box.endJobProcesses();
      return takeSnapshot(gitDir, workDir, request);
    },
    commit: (tree, plan) => buildDelivery(gitDir, prepared.base, tree, plan),
  };
}
