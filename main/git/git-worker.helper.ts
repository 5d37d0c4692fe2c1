// The git steps of container delivery, run under a user that the job cannot read or signal.
import { createReadStream, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { answer, type Bytes } from '../platform/calls.ts';
import { Problem } from '../platform/problem.ts';
import { listenOnLoopback } from '../sandbox/supervisor/child.ts';
import { Link, splice } from '../platform/link.ts';
import { submoduleDir, writeCheckoutPlan } from './checkout-plan.ts';
import { fillWorkFolder } from './checkout.ts';
import { buildDelivery, RESULT_REF } from './commit.ts';
import { isDiskFull } from './full-disk.ts';
import type { WorkerTask } from './git-worker-tasks.ts';
import { createGitDir, writeTags } from './git-dir.ts';
import { git, gitStream } from './git.ts';
import { lfsDirOf, lfsFile, listLfsObjects, storeLfsObject } from './lfs-store.ts';
import { sendCommit } from './send-commit.ts';
import { SNAPSHOT_REF, takeSnapshot } from './snapshot.ts';

const gitDir = join(homedir(), 'delivery.git');

/** The container's room is the job's own, so waiting would free none. */
const noRoom = () =>
  new Problem('work_too_large', 'The job has filled its container.', {
    fix: 'Raise disk_mb under [sandbox.limits].',
  });

function bundleOf(ref: string, base: string | undefined): AsyncIterable<Buffer> {
  return gitStream(['bundle', 'create', '--quiet', '-', base ? `${base}..${ref}` : ref], {
    gitDir,
  });
}

const DONE = { value: null };

async function perform(task: WorkerTask, bytes: Bytes): Promise<{ value: unknown; bytes?: Bytes }> {
  switch (task.step) {
    case 'fetch': {
      const to = task.submodule ? submoduleDir(gitDir, task.submodule) : gitDir;
      createGitDir(to);
      if (task.shallow) writeFileSync(join(to, 'shallow'), task.shallow);
      await git(['index-pack', '--stdin'], { gitDir: to, input: bytes });
      writeTags(to, task.tags);
      return DONE;
    }
    case 'take-lfs':
      await storeLfsObject(lfsDirOf(gitDir), task.pointer, bytes);
      return DONE;
    case 'give-lfs':
      return { value: null, bytes: createReadStream(lfsFile(lfsDirOf(gitDir), task.pointer)) };
    case 'checkout':
      createGitDir(gitDir);
      writeCheckoutPlan(gitDir, task.plan);
      await fillWorkFolder(gitDir, task);
      return DONE;
    case 'snapshot': {
      const { workDir, request } = task;
      const snapshot = await takeSnapshot(gitDir, workDir, request);
      const value = { snapshot, lfs: listLfsObjects(lfsDirOf(gitDir)) };
      return { value, bytes: bundleOf(SNAPSHOT_REF, request.base) };
    }
    case 'commit': {
      await buildDelivery(gitDir, task.base, task.tree, task.plan);
      return { value: null, bytes: bundleOf(RESULT_REF, task.base) };
    }
    case 'push': {
      // The job shares this loopback, so the port exists only now that its processes are gone.
      const { server, port } = await listenOnLoopback((socket) =>
        splice(socket, link.open('gateway')),
      );
      const address = { url: `http://127.0.0.1:${port}`, authorization: task.authorization };
      await sendCommit(gitDir, address, task.push).finally(() => server.close());
      return DONE;
    }
  }
}

function serve(task: WorkerTask, bytes: Bytes) {
  return perform(task, bytes).catch((error: unknown) => {
    throw isDiskFull(error) ? noRoom() : error;
  });
}

const link = new Link('supervisor', process.stdin, process.stdout, (_name, channel) => {
  void answer(channel, serve);
});
