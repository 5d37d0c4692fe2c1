import { setTimeout as delay } from 'node:timers/promises';
import { Problem, reasonOf } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import { withoutGitSuffix } from '../protocol/repos.ts';
import { openContainerFolder } from './container-folder.ts';
import { type DeliveryContext, diskLimitBytes, isPassing, MIB, within } from './context.ts';
import { effectiveDeliveryPath } from './effective-path.ts';
import { isDiskFull, saveDespiteFullDisk } from './full-disk.ts';
import { diskFull } from './git-failure.ts';
import { fillHostFolder, openHostFolder } from './host-folder.ts';
import { LFS_READ_ONLY, refusesLfs, whyLfsUndeliverable } from './lfs-delivery.ts';
import type { Mirrors } from './mirrors.ts';
import type { MissionRepo } from './mission-repo.ts';
import { assertWholeHistory } from './payable-base.ts';
import type { Pusher } from './push.ts';
import { admitRemote, refuseOthersJobRepo } from './remote.ts';
import type { Scratch } from './scratch.ts';
import type { WorkFolder } from './work-folder.ts';
import { type PreparedSources, prepareSources } from './sources.ts';
import type { Workspace, WorkspaceSpec } from './workspace.ts';

const PAUSE_AFTER_PUSH_MS = 50;

const GIT_TRIES = 3;
const LARGEST_CHANGE_BYTES = 1024 * MIB;

export interface WorkspaceParts {
  context: DeliveryContext;
  mirrors: Mirrors;
  pusher: Pusher;
  scratch: Scratch;
  repo: MissionRepo;
  workDir: string;
  /** Removes what a failed opening made. */
  clear: () => Promise<void>;
}

const isSameRepo = (a: string, b: string) => withoutGitSuffix(a) === withoutGitSuffix(b);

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
  used: Set<string>,
): Promise<{ folder: WorkFolder; prepared: PreparedSources }> {
  const { context, mirrors, repo } = parts;
  const { gitDir } = repo;
  const { path } = effectiveDeliveryPath(context.config().sandbox, process.getuid?.());
  const maxBytes = diskLimitBytes(context);
  const fetching = { context, mirrors, used, maxBytes, signal };
  const prepared = await prepareSources(gitDir, spec.sources, fetching);
  const { base: from } = spec.sources;
  if (from?.kind === 'remote' && spec.destination && !isSameRepo(from.url, spec.destination.url))
    assertWholeHistory(gitDir);
  const { base, start, carriedTree, inputs, mirror } = prepared;
  const mostChanged = Math.min(maxBytes, LARGEST_CHANGE_BYTES);
  const request = { base, start, carriedTree, inputs, maxBytes: mostChanged };
  const folderSpec = { spec, gitDir, prepared, request, signal };
  if (path === 'container') {
    repo.recordOrigin({ base, mirror });
    return { folder: await openContainerFolder(context, folderSpec), prepared };
  }
  repo.recordOrigin({ base, mirror, isOpening: true });
  await fillHostFolder(parts.workDir, folderSpec);
  repo.recordOrigin({ base, mirror, snapshotRequest: request });
  return { folder: await openHostFolder(context.sandbox, parts.workDir, folderSpec), prepared };
}

/**
 * A host that is down and a disk that is full are waited out until the deadline. When git fails on
 * what a mirror gave, the mirror may be damaged, so the next try fetches afresh.
 */
async function openWithRetries(parts: WorkspaceParts, spec: WorkspaceSpec) {
  const { context, mirrors, clear } = parts;
  const { clock } = context;
  let lastFailure: unknown;
  let gitFailures = 0;
  let mayPass = false;
  const attempt = async (signal: AbortSignal) => {
    const used = new Set<string>();
    try {
      return await openFolder(parts, spec, signal, used);
    } catch (error) {
      const { code } = reasonOf(error);
      const isGits = code.startsWith('git_') && isPassing(error);
      const suspects = isGits || code === 'unsafe_tree' ? [...used] : [];
      for (const name of suspects) await mirrors.discard(name);
      await clear();
      const isWaitedOut = isDiskFull(error) || (isPassing(error) && !isGits);
      mayPass = isWaitedOut || ((isGits || suspects.length > 0) && ++gitFailures < GIT_TRIES);
      if (!signal.aborted) lastFailure = isDiskFull(error) ? diskFull(error) : error;
      throw error;
    }
  };
  return within(clock, spec, async (signal) => {
    await checkDestination(context, spec);
    return retry(() => attempt(signal), { clock, signal, shouldRetry: () => mayPass });
  }).catch((error: unknown) => {
    throw reasonOf(error).code === 'deadline_passed' ? (lastFailure ?? error) : error;
  });
}

export async function openWorkspace(
  parts: WorkspaceParts,
  spec: WorkspaceSpec,
): Promise<Workspace> {
  const { context, pusher, scratch, repo, workDir } = parts;
  const { folder, prepared } = await openWithRetries(parts, spec);
  const { destination } = spec;
  let pushed = false;
  const isLfsReadOnly =
    prepared.usesLfs && destination && (await refusesLfs(context, destination.url));
  const save = <T>(action: () => Promise<T>) =>
    saveDespiteFullDisk(context, repo.gitDir, spec, action);
  return {
    box: folder.box,
    notices: [...prepared.notices, ...(isLfsReadOnly ? [LFS_READ_ONLY] : [])],
    snapshot: () => save(() => folder.snapshot()),
    async whyUndeliverable({ tree }) {
      const work = { gitDir: repo.gitDir, base: prepared.base, rev: tree };
      return destination ? whyLfsUndeliverable(context, destination.url, work) : [];
    },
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
      await pusher.push({ repo, commit, to, attempt: folder.attempt }, spec);
      pushed = true;
    },
    async close() {
      // Starting `rm` holds up the process, and a buyer's next offer often follows the result at once.
      if (pushed) await delay(PAUSE_AFTER_PUSH_MS);
      await folder.box.close().finally(() => scratch.discard(workDir));
    },
  };
}
