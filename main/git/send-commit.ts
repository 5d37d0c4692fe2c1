// Runs in the seat on the host path, and in the git worker on the container path.
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { type GatewayAddress, gatewayConfig } from './gateway.ts';
import { git, gitText } from './git.ts';

export interface PushSpec {
  commit: string;
  ref: string;
  /**
   * The text of our last commit on this base that reached the remote. Git leaves out the history
   * that a remote's refs hold only if it has one of those commits itself.
   */
  landedBefore?: string;
}

const FINAL_REFUSAL = /hook declined|denied|quota|not allowed|invalid|symlink|submodule/i;

function refusedPush(said = 'no reply'): Problem {
  const why = oneLine(said, 160);
  return new Problem(
    FINAL_REFUSAL.test(why) ? 'push_refused' : 'remote_busy',
    `The git host did not take the push: ${why}.`,
  );
}

/** Runs one push, and says why if the ref was refused. */
export async function pushRefspec(
  gitDir: string,
  address: GatewayAddress,
  args: string[],
  signal?: AbortSignal,
): Promise<void> {
  const report = await gitText(['push', '--porcelain', '--no-verify', address.url, ...args], {
    gitDir,
    signal,
    config: gatewayConfig(address),
    okExits: [1],
    maxBytes: 65_536,
  });
  if (/^[*=+ -]\t/m.test(report)) return;
  throw refusedPush(/^!\t.*\t(.*)$/m.exec(report)?.[1]);
}

/** An empty lease means that the ref must not exist yet. */
export async function sendCommit(
  gitDir: string,
  address: GatewayAddress,
  push: PushSpec,
  signal?: AbortSignal,
): Promise<void> {
  const { commit, ref, landedBefore } = push;
  if (landedBefore) {
    await git(['hash-object', '-w', '-t', 'commit', '--stdin'], { gitDir, input: landedBefore });
  }
  await pushRefspec(gitDir, address, [`--force-with-lease=${ref}:`, `${commit}:${ref}`], signal);
}
