import type { Reason } from '../../platform/problem.ts';
import type { BoxSpec } from '../sandbox.ts';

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
  onRefused?: BoxSpec['onRefused'];
}

export interface CheckFailure {
  reason: Reason;
  argv: string[];
  exitCode: number;
  /** For the agent's next try. */
  outputTail: string;
}
