// What the seat asks of the git worker. Each is one call of platform/calls.ts.
import type { CheckoutPlan } from './checkout-plan.ts';
import type { CheckoutSpec } from './checkout.ts';
import type { LfsPointer } from './lfs-store.ts';
import type { PushSpec } from './send-commit.ts';
import type { SnapshotRequest } from './snapshot.ts';
import type { CommitPlan } from './workspace.ts';

export type WorkerTask =
  /** A pack follows: the job's own, or that of the submodule at this commit. */
  | { step: 'fetch'; submodule?: string; shallow: string | undefined; tags: string }
  /** The content follows. */
  | { step: 'take-lfs'; pointer: LfsPointer }
  | ({ step: 'checkout'; plan: CheckoutPlan } & CheckoutSpec)
  /** Answered with the content. */
  | { step: 'give-lfs'; pointer: LfsPointer }
  /** These two are answered with a bundle. */
  | { step: 'snapshot'; workDir: string; request: SnapshotRequest }
  | { step: 'commit'; base: string | undefined; tree: string; plan: CommitPlan }
  | { step: 'push'; push: PushSpec; authorization: string };
