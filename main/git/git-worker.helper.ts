// The git steps of container delivery, run under a user that the job cannot read or signal.
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { reasonOf } from '../platform/problem.ts';
import { listenOnLoopback } from '../sandbox/supervisor/child.ts';
import { Link, splice } from '../platform/link.ts';
import { fillWorkFolder } from './checkout.ts';
import { buildDelivery, RESULT_REF } from './commit.ts';
import { type WorkerTask, readMessage, writeMessage } from './git-worker-messages.ts';
import { createGitDir } from './git-dir.ts';
import { git, gitStream } from './git.ts';
import { sendCommit } from './send-commit.ts';
import { SNAPSHOT_REF, takeSnapshot } from './snapshot.ts';

const gitDir = join(homedir(), 'delivery.git');

function bundleOf(ref: string, base: string | undefined): AsyncIterable<Buffer> {
  return gitStream(['bundle', 'create', '--quiet', '-', base ? `${base}..${ref}` : ref], {
    gitDir,
  });
}

async function perform(
  task: WorkerTask,
  bytes: AsyncIterable<Buffer>,
): Promise<AsyncIterable<Buffer>> {
  switch (task.step) {
    case 'clone': {
      createGitDir(gitDir);
      if (task.shallow) writeFileSync(join(gitDir, 'shallow'), task.shallow);
      if (task.start) await git(['index-pack', '--stdin'], { gitDir, input: bytes });
      await fillWorkFolder(gitDir, task);
      return writeMessage({ value: null });
    }
    case 'snapshot': {
      const { workDir, request } = task;
      const value = await takeSnapshot(gitDir, workDir, request);
      return writeMessage({ value }, bundleOf(SNAPSHOT_REF, request.base));
    }
    case 'commit': {
      await buildDelivery(gitDir, task.base, task.tree, task.plan);
      return writeMessage({ value: null }, bundleOf(RESULT_REF, task.base));
    }
    case 'push': {
      // The job shares this loopback, so the port exists only now that its processes are gone.
      const { server, port } = await listenOnLoopback((socket) =>
        splice(socket, link.open('gateway')),
      );
      const address = { url: `http://127.0.0.1:${port}`, authorization: task.authorization };
      await sendCommit(gitDir, address, task.push).finally(() => server.close());
      return writeMessage({ value: null });
    }
  }
}

async function answer(channel: Duplex): Promise<void> {
  const { head, bytes } = await readMessage<WorkerTask>(
    channel.iterator({ destroyOnReturn: false }),
  );
  if (!head) return void channel.destroy();
  const reply = await perform(head, bytes).catch((error: unknown) =>
    writeMessage({ problem: reasonOf(error) }),
  );
  await pipeline(reply, channel);
}

// A failure in the middle of a bundle ends this process, so the seat never takes a part for the whole.
const link = new Link(
  'supervisor',
  process.stdin,
  process.stdout,
  (_name, channel) => void answer(channel),
);
