import type { Box, BoxSpec, LimitName, Sandbox, SelfTest } from '../sandbox.ts';

/** One place where jobs can run. `createSandbox` picks it by the mode, and checks what it is given. */
export interface Backend
  extends
    Pick<Sandbox, 'caches' | 'reservations'>,
    Partial<Pick<Sandbox, 'check' | 'whyNoStrangers'>> {
  open(spec: BoxSpec): Promise<Box>;
  /** What it cannot enforce here. `selfTest` launches a job, for what only a trial can tell. */
  unenforced(selfTest: () => Promise<SelfTest>): Promise<(LimitName | 'network')[]>;
  /** Adds to the usual self-test, which calls `alsoTry` with its box if that was confined. */
  selfTest?(
    usual: (alsoTry: (box: Box) => Promise<SelfTest>) => Promise<SelfTest>,
  ): Promise<SelfTest>;
  /** Ends what an earlier run of this home left away from this computer's process table. */
  reap?(): Promise<void>;
}
