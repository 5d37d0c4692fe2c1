import type { Reason } from '../../platform/problem.ts';
import type { Limits } from './config.ts';

export interface SandboxTest {
  confined: boolean;
  networkCut?: boolean;
  reason: Reason;
  onCluster?: boolean;
  /** The limits that this mode cannot enforce on the seat's computer. */
  unenforced: (keyof Limits | 'network')[];
}

/** Where a cluster ran a job. */
export interface Placement {
  namespace: string;
  pod: string;
  node: string;
}

export interface CacheUsage {
  bytes: number;
  /** The buyers and repositories that have one. */
  owners: number;
  /** A running job has one, which a clearing removes only when that job ends. */
  inUse: boolean;
}
