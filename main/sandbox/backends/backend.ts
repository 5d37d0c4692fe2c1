import type { Caches } from '../caches/caches.ts';
import type { Box, BoxSpec, LimitName, SelfTest } from '../sandbox.ts';

/** One place where jobs can run. `createSandbox` picks it by the mode, and checks what it is given. */
export interface Backend {
  readonly caches: Caches;
  open(spec: BoxSpec): Promise<Box>;
  /** What it cannot enforce here. `selfTest` launches a job, for what only a trial can tell. */
  unenforced(selfTest: () => Promise<SelfTest>): Promise<(LimitName | 'network')[]>;
  /** Ends what an earlier run of this home left away from this computer's process table. */
  reap?(): Promise<void>;
}
