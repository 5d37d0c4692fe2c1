import type { Box } from '../sandbox/sandbox.ts';
import type { Carrier } from './push.ts';
import type { SnapshotRequest } from './snapshot.ts';
import type { Stage } from './stage.ts';
import type { CommitPlan, Snapshot, WorkspaceSpec } from './workspace.ts';

export interface SiteSpec {
  spec: WorkspaceSpec;
  /** The mission's git directory on the host. Every snapshot and commit ends up in it. */
  gitDir: string;
  stage: Stage;
  request: SnapshotRequest;
  /** Aborts if the opening should be given up. */
  signal: AbortSignal;
}

/** Where a job's files live: what differs between the host path and the container path. */
export interface Site {
  box: Box;
  snapshot(): Promise<Snapshot>;
  commit(tree: string, plan: CommitPlan): Promise<string>;
  carrier?: Carrier;
}
