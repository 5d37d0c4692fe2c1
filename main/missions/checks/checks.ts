import type { Reason } from '../../platform/problem.ts';

export type EnvKind = 'nix-flake' | 'container-image';

/** The pinned base commit, and never the work folder (§9.1). */
export interface BaseFiles {
  /** Whether anything at all, a folder or a link included, has this path. */
  has(path: string): Promise<boolean>;
  /** A regular file's bytes. Rejects, or gives undefined, for anything else or past `maxBytes`. */
  read(path: string, maxBytes: number): Promise<Uint8Array | undefined>;
  /** Writes the base's files into an empty folder. */
  exportTo(dir: string): Promise<void>;
}

/** Each of these is reported as `execution_failed` with `env_unprovisionable`. */
export type ProvisionFailure =
  | 'declaration_invalid'
  | 'reserved_path'
  | 'backend_unavailable'
  | 'env_unresolvable'
  | 'digest_mismatch'
  | 'provision_command_failed';

export interface CheckContext {
  /** Epoch milliseconds. */
  deadline: number;
  /** Aborting rejects with the signal's reason, once every process has ended. */
  signal: AbortSignal;
  /** Output as it comes, with a heading line before each step. */
  onOutput: (chunk: Uint8Array) => void;
}

export interface CheckedTree {
  /** The snapshot's tree, which holds neither reserved file. */
  tree: string;
  jobHash: string;
  /** Writes exactly that tree into an empty folder. Called again for each retry. */
  exportTo(dir: string): Promise<void>;
}

export interface CheckFailure {
  reason: Reason;
  argv: string[];
  exitCode: number;
  /** For the agent's next try. */
  outputTail: string;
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
