import type { Reason } from '../../platform/problem.ts';
import type { BaseFiles, CheckContext, CheckFailure } from '../../sandbox/environments/types.ts';

export type EnvKind = 'nix-flake' | 'container-image';

export interface CheckedTree {
  /** The snapshot's tree, which holds neither reserved file. */
  tree: string;
  jobHash: string;
  /** Writes exactly that tree into an empty folder. Called again for each retry. */
  exportTo(dir: string): Promise<void>;
}

/** §9.3. An indeterminate outcome comes back only once its retries are spent. */
export type CheckOutcome =
  | { verdict: 'pass'; attestation: string }
  | ({ verdict: 'fail' } & CheckFailure)
  | { verdict: 'indeterminate'; reason: Reason };

/** One job's declared checks, with their environment ready. */
export interface CheckSuite {
  readonly kind: EnvKind;
  readonly prepare: string[][];
  readonly commands: string[][];
  run(tree: CheckedTree, context: CheckContext): Promise<CheckOutcome>;
  close(): Promise<void>;
}

export interface Checks {
  /**
   * Finds out afresh which environments this computer can provide, when that is `due` or as soon as
   * an offer names one. Never rejects.
   */
  start(due?: Promise<void>): Promise<void>;
  /** The last answer of `start`, for an offer's `checks-env`. */
  environments(): EnvKind[];
  /** Why a kind is missing from `environments`, for admission and the doctor. */
  whyUnavailable(kind: string): Reason | undefined;
  /**
   * Reads the declaration and provisions its environment, before the agent starts. Undefined when
   * the base declares no checks. Rejects with a `Problem<ProvisionFailure>` once retries are spent.
   */
  open(missionId: string, base: BaseFiles, context: CheckContext): Promise<CheckSuite | undefined>;
}
