import { existsSync } from 'node:fs';
import { differences } from './differences.ts';
import { gitText } from './git.ts';
import type { MissionRepo } from './mission-repo.ts';
import { type SnapshotRequest, takeSnapshot } from './snapshot.ts';
import type { Snapshot } from './workspace.ts';

/** An earlier release recorded only the base, and kept the commit with the input files under a ref. */
async function requestFromRefs(gitDir: string, base: string | undefined, maxBytes: number) {
  const args = ['rev-parse', '--quiet', '--verify', 'refs/heads/start'];
  const withInputs = await gitText(args, { gitDir, okExits: [1] });
  const added = withInputs ? await differences(gitDir, base, withInputs) : [];
  return { base, start: withInputs || base, inputs: added.map(({ path }) => path), maxBytes };
}

/** Records the work folder that a killed seat left on this computer, if there is one. */
export async function snapshotLeftWork(
  repo: MissionRepo,
  workDir: string,
  maxBytes: number,
): Promise<Snapshot | undefined> {
  const origin = existsSync(workDir) && (await repo.origin().catch(() => undefined));
  // Files that were never checked out would pass for files that the agent deleted.
  if (!origin || origin.isOpening) return undefined;
  const request: SnapshotRequest =
    origin.snapshotRequest ?? (await requestFromRefs(repo.gitDir, origin.base, maxBytes));
  return takeSnapshot(repo.gitDir, workDir, request);
}
