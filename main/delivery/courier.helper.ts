// One git step of container delivery, run under a user that the job cannot read or signal.
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { reasonOf } from '../common/problem.ts';
import { fillWorkFolder } from './checkout.ts';
import { buildDelivery, RESULT_REF } from './commit.ts';
import { type Errand, GATEWAY_VARIABLE, readMessage, writeMessage } from './courier-messages.ts';
import { createGitDir } from './git-dir.ts';
import { git, gitStream } from './git.ts';
import { sendCommit } from './send-commit.ts';
import { SNAPSHOT_REF, takeSnapshot } from './snapshot.ts';
import { listTree } from './tree.ts';

const gitDir = join(homedir(), 'delivery.git');

function bundleOf(ref: string, base: string | undefined): AsyncIterable<Buffer> {
  return gitStream(['bundle', 'create', '--quiet', '-', base ? `${base}..${ref}` : ref], {
    gitDir,
  });
}

async function perform(
  errand: Errand,
  bytes: AsyncIterable<Buffer>,
): Promise<AsyncIterable<Buffer>> {
  switch (errand.step) {
    case 'clone': {
      createGitDir(gitDir);
      if (errand.shallow) writeFileSync(join(gitDir, 'shallow'), errand.shallow);
      if (errand.start) await git(['index-pack', '--stdin'], { gitDir, input: bytes });
      await fillWorkFolder(gitDir, errand);
      return writeMessage({ value: null });
    }
    case 'snapshot': {
      const { workDir, start, request } = errand;
      const value = await takeSnapshot(gitDir, workDir, await listTree(gitDir, start), request);
      return writeMessage({ value }, bundleOf(SNAPSHOT_REF, request.base));
    }
    case 'commit': {
      await buildDelivery(gitDir, errand.base, errand.tree, errand.plan);
      return writeMessage({ value: null }, bundleOf(RESULT_REF, errand.base));
    }
    case 'push': {
      const url = process.env[GATEWAY_VARIABLE] ?? '';
      await sendCommit(gitDir, { url, authorization: errand.authorization }, errand.parcel);
      return writeMessage({ value: null });
    }
  }
}

const { head, bytes } = await readMessage<Errand>(process.stdin);
if (head) {
  const answer = await perform(head, bytes).catch((error: unknown) =>
    writeMessage({ problem: reasonOf(error) }),
  );
  await pipeline(answer, process.stdout);
}
// The seat may still be sending a pack that is no longer wanted.
process.stdin.destroy();
