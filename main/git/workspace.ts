import type { Reason } from '../platform/problem.ts';
import type { InputFile } from '../protocol/job.ts';
import type { Box, BoxSpec } from '../sandbox/sandbox.ts';
import type { CarriedWork, EarlierDelivery } from './sources.ts';

export type { DeliveryPath, FileChange } from '../api/views/git.ts';

/** Where a mission's files come from. All of it is plain JSON. */
export interface Sources {
  /** Jobs with different scopes never share fetched objects: a private buyer's key, or `public`. */
  scope: string;
  base?:
    | { kind: 'remote'; url: string; branch?: string; oid: string }
    | { kind: 'local'; repoDir: string; oid: string };
  inputs?: { url: string; files: InputFile[] };
}

export interface Destination {
  url: string;
  /** A full ref. It is created once and never moved. */
  ref: string;
}

/** A new file or folder that a tool made, and that is no part of the work. */
export interface Leftover {
  path: string;
  /** Such as "a Python virtual environment". */
  what: string;
}

/** The work folder at one moment, less ignored files, leftovers, reserved paths and unchanged inputs. */
export interface Snapshot {
  tree: string;
  /** Nothing differs from the base (or from nothing, with no base). */
  unchanged: boolean;
  /** The first few paths that could not be read. A tracked one stays as it was in the base. */
  leftOut: string[];
  /** Build leftovers that no ignore rule covers. At most 100 are listed. */
  leftovers: Leftover[];
}

/** The same plan on the same snapshot always gives the same commit id. */
export interface CommitPlan {
  /** The subject comes from its first line. */
  task: string;
  seller: string;
  /** Unix seconds. */
  authoredAt: number;
  /** For the sentinel. A local mission passes the hash of its packet. */
  jobHash: string;
  attestation?: string;
  /** Its base is only an earlier turn of the same job. */
  fromScratch?: boolean;
}

/** One mission's files, on the host or inside a container. Its commits outlive it. */
export interface Workspace {
  readonly box: Box;
  /** To be said before the work: what the folder lacks, and what cannot be delivered. */
  readonly notices: Reason[];
  /** Ends the job's processes, then records its files in our own git directory. */
  snapshot(): Promise<Snapshot>;
  /** Why the destination could not take this work, on any lane. Empty if it could. */
  whyUndeliverable(snapshot: Snapshot): Promise<Reason[]>;
  /** Builds the one commit, asserts its parents, and saves it under the mission's ref. */
  commit(snapshot: Snapshot, plan: CommitPlan): Promise<string>;
  /** Pushes exactly this commit. Retries until the deadline; recognises a push that did land. */
  push(commit: string, to: Destination): Promise<void>;
  /** Ends the box and removes the work folder. */
  close(): Promise<void>;
}

export interface WorkspaceSpec extends Pick<BoxSpec, 'cacheOwner' | 'onRefused' | 'reservation'> {
  missionId: string;
  sources: Sources & { carried?: CarriedWork; after?: EarlierDelivery };
  /** Absent for a local mission, which pushes nothing. */
  destination?: Destination;
  /** Epoch milliseconds. */
  deadline: number;
  signal: AbortSignal;
}
