import { Problem } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import { openContainerFolder } from './container-folder.ts';
import { type DeliveryContext, diskLimitBytes, isPassing, MIB, within } from './context.ts';
import { effectiveDeliveryPath } from './effective-path.ts';
import { saveDespiteFullDisk } from './full-disk.ts';
import { fillHostFolder, openHostFolder } from './host-folder.ts';
import type { Mirrors } from './mirrors.ts';
import type { MissionRepo } from './mission-repo.ts';
import type { Pusher } from './push.ts';
import { admitRemote, refuseOthersJobRepo } from './remote.ts';
import type { Scratch } from './scratch.ts';
import type { WorkFolder } from './work-folder.ts';
import { prepareSources } from './sources.ts';
import type { Workspace, WorkspaceSpec } from './workspace.ts';

/** About four minutes of backoff. */
const FETCH_TRIES = 10;
const LARGEST_CHANGE_BYTES = 1024 * MIB;

export interface WorkspaceParts {
  context: DeliveryContext;
  mirrors: Mirrors;
  pusher: Pusher;
  scratch: Scratch;
  repo: MissionRepo;
  workDir: string;
}

/** An agent's work would be wasted on a destination that the push must refuse. */
async function checkDestination(
  { config }: DeliveryContext,
  { destination, sources }: WorkspaceSpec,
): Promise<void> {
  if (!destination) return;
  try {
    refuseOthersJobRepo(await admitRemote(destination.url, config()), sources.scope);
  } catch (error) {
    if (!isPassing(error)) throw error;
  }
}

async function openFolder(
  parts: WorkspaceParts,
  spec: WorkspaceSpec,
  signal: AbortSignal,
): Promise<WorkFolder> {
  const { context, mirrors, repo } = parts;
  const { gitDir } = repo;
  const { path } = effectiveDeliveryPath(context.config().sandbox, process.getuid?.());
  await checkDestination(context, spec);
  const maxBytes = diskLimitBytes(context);
  const prepared = await retry(
    () => prepareSources(gitDir, spec.sources, { mirrors, maxBytes, signal }),
    {
      clock: context.clock,
      signal,
      shouldRetry: (error, failures) =>
        isPassing(error) && spec.sources.base?.kind !== 'local' && failures < FETCH_TRIES,
    },
  );
  const { base, start, carriedTree, inputs, mirror } = prepared;
  const mostChanged = Math.min(maxBytes, LARGEST_CHANGE_BYTES);
  const request = { base, start, carriedTree, inputs, maxBytes: mostChanged };
  const folderSpec = { spec, gitDir, prepared, request, signal };
  if (path === 'container') {
    repo.recordOrigin({ base, mirror });
    return openContainerFolder(context, folderSpec);
  }
  repo.recordOrigin({ base, mirror, isOpening: true });
  await fillHostFolder(parts.workDir, folderSpec);
  repo.recordOrigin({ base, mirror, snapshotRequest: request });
  return openHostFolder(context.sandbox, parts.workDir, folderSpec);
}

export async function openWorkspace(
  parts: WorkspaceParts,
  spec: WorkspaceSpec,
): Promise<Workspace> {
  const { context, pusher, scratch, repo, workDir } = parts;
  const folder = await within(context.clock, spec, (signal) => openFolder(parts, spec, signal));
  const save = <T>(action: () => Promise<T>) =>
    saveDespiteFullDisk(context, repo.gitDir, spec, action);
  return {
    box: folder.box,
    snapshot: () => save(() => folder.snapshot()),
    async commit(snapshot, plan) {
      const commit = await save(() => folder.commit(snapshot.tree, plan));
      await repo.assertParents(commit);
      return commit;
    },
    async push(commit, to) {
      const { url, ref } = spec.destination ?? to;
      if (to.url !== url || to.ref !== ref) {
        throw new Problem(
          'destination_changed',
          'The delivery would go elsewhere than was agreed.',
        );
      }
      await pusher.push({ repo, commit, to, carrier: folder.attempt }, spec);
    },
    close: () => folder.box.close().finally(() => scratch.discard(workDir)),
  };
}
