import type { Box } from '../sandbox/sandbox.ts';
import type { PushAttempt } from './push.ts';
import type { SnapshotRequest } from './snapshot.ts';
import type { PreparedSources } from './sources.ts';
import type { CommitPlan, Snapshot, WorkspaceSpec } from './workspace.ts';

export interface WorkFolderSpec {
  spec: WorkspaceSpec;
  /** The mission's git directory on the host. Every snapshot and commit ends up in it. */
  gitDir: string;
  prepared: PreparedSources;
  request: SnapshotRequest;
  /** Aborts if the opening should be given up. */
  signal: AbortSignal;
}

/** Where a job's files live: what differs between the host path and the container path. */
export interface WorkFolder {
  box: Box;
  snapshot(): Promise<Snapshot>;
  commit(tree: string, plan: CommitPlan): Promise<string>;
  attempt?: PushAttempt;
}
