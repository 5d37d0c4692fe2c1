import type { Duplex, Readable, Writable } from 'node:stream';
import type { Cancel, Clock } from '../platform/clock.ts';
import type { Log } from '../platform/log.ts';
import type { Reason } from '../platform/problem.ts';
import type { Config, Limits, SandboxMode } from '../api/views/config.ts';
import type { Placement } from '../api/views/sandbox.ts';
import type { Home } from '../home/home.ts';
import type { Caches } from './caches/caches.ts';
import type { Network, WhyRefused } from './network/rules.ts';
import type { JobTools } from './toolchains/job-tools.ts';
import type { Toolchains } from './toolchains/toolchains.ts';

export type LimitName = keyof Limits;

/** Why a process ended, from what was recorded when it happened and never from its exit code. */
export type Ending =
  | { cause: 'exit'; code: number }
  | { cause: 'stopped' }
  | { cause: 'timeout' }
  | { cause: 'limit'; limit: LimitName }
  | { cause: 'signal'; signal: string }
  | { cause: 'launch_failed'; sentence: string };

export interface Command {
  argv: string[];
  /**
   * `argv` is the operator's or our own, so the program's package or runtime and the files named
   * there become readable. Without this a command sees only the system's folders and the toolchains.
   */
  trusted?: boolean;
  /** The operator's commands that this one will start, shown as a trusted `argv` is. An image must have them. */
  alsoRuns?: string[][];
  /** A stranger's words, added after `argv`. They never make anything readable. */
  untrustedArgs?: string[];
  /** Added to a minimal environment. Nothing is inherited but the operator's `forward_env`. */
  env?: Record<string, string>;
  /** Further host files to show read-only, at the same path. A container gets copies. */
  readOnly?: string[];
  /** In place of the operator's toolchains. */
  tools?: JobTools;
  /** Small files to place in the job's private home, by relative path. */
  homeFiles?: Record<string, string>;
  /** `policy` is the operator's network rule. Services stay reachable under `none`. */
  network: 'policy' | 'none';
  /**
   * Each key is a variable that is set to an `http://` address served by that host function.
   * `${KEY}` in a value of `env` becomes that address too.
   */
  services?: Record<string, (connection: Duplex) => void>;
  timeoutMs: number;
  /** Aborting ends it as `stopped`. */
  signal?: AbortSignal;
  /** In a container with no host folder, `git` is a second uid that the job cannot read or signal. */
  user?: 'job' | 'git';
}

/** A running command from inside its sandbox. The job can forge this, so it decides nothing of safety. */
export interface ProcessView {
  /** The values that the command was started with, such as a service's address. */
  variables: Record<string, string | undefined>;
  /** Oldest first, each with those of the named variables that it has. */
  processes: { pid: number; parent: number; command: string; variables: string[] }[];
}

export interface JobProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles, and never rejects, once the process and all of its descendants are gone. */
  readonly ended: Promise<Ending>;
  stop(): Promise<Ending>;
  /** Undefined once it has ended. */
  view(variables: string[]): Promise<ProcessView | undefined>;
}

/** One job's confined place: a work folder, a private home and temp, and shared limits. */
export interface Box {
  /** The work folder as the job sees it. */
  readonly workDir: string;
  readonly placement?: Placement;
  spawn(command: Command): Promise<JobProcess>;
  /** After a failure: what cut the box off, if anything did. The work is then worth another try. */
  interruption?(): Promise<Reason | undefined>;
  /** Ends every process of the job's user, and resolves when none is left. */
  endJobProcesses(): Promise<void>;
  close(): Promise<void>;
}

export interface BoxSpec {
  /** Letters, digits, `_` and `-`. */
  id: string;
  /** The host folder to work in. Absent only for a container that mounts none. */
  hostDir?: string;
  /** In `builtin` mode on Linux, a host folder that stands in for `/nix`, writable. */
  nixDir?: string;
  /**
   * Makes it a container of a buyer's image, whatever the mode. An engine must have the image, and so
   * must a cluster's node unless it `mayPull`. Its work folder starts as a copy of `filesFrom`, and
   * it has no cache and none of `forward_env`.
   */
  image?: { name: string; filesFrom: string; mayPull?: boolean };
  /** The id under which its place may have been reserved. */
  reservation?: string;
  /** Epoch milliseconds. A cluster ends the box soon after this, whatever has become of the seat. */
  deadline?: number;
  /** Aborting ends every wait for a cluster. */
  signal?: AbortSignal;
  /** Whose caches it uses: `buyer:<hex key>` or `repo:<real path>`. Absent means none that last. */
  cacheOwner?: string;
  /** The network rule refused this host. It is called once for each host and port. */
  onRefused?: (host: string, port: number, why: WhyRefused) => void;
}

export interface SelfTest {
  /** In a real launch the work folder was writable, and the seat's key and files out of reach. */
  confined: boolean;
  /** The job had no network of the host's. Only a launcher or a Pod may be confined without this. */
  networkCut?: boolean;
  reason: Reason;
}

/** Places that a cluster keeps for jobs which are not yet awarded. */
export interface Reservations {
  /** Why the job could not start in time. Undefined once a node has taken it. Asking reserves. */
  ask(id: string, job: Pick<BoxSpec, 'cacheOwner'> & { deadline: number }): Reason | undefined;
  /** Those that no box has taken up yet. */
  ids(): string[];
  /** It never rejects. */
  cancel(id: string): Promise<void>;
  onChange(listener: () => void): Cancel;
}

export interface Sandbox {
  readonly mode: SandboxMode;
  readonly toolchains: Toolchains;
  readonly caches: Pick<Caches, 'usage' | 'clear' | 'trim'>;
  /** Only where a job may have to wait for a place. */
  readonly reservations?: Reservations;
  /** Rejects with the cause if the engine or the cluster could not take a job now; else describes it. */
  check(job: { needsHostFolder: boolean }): Promise<string>;
  /** Why strangers are not to be served although jobs are confined, as of the last test and check. */
  whyNoStrangers(): Reason | undefined;
  /** What this mode cannot enforce on this computer. */
  unenforced(): Promise<(LimitName | 'network')[]>;
  open(spec: BoxSpec): Promise<Box>;
  selfTest(): Promise<SelfTest>;
  /** Ends what an earlier run of this home left behind. */
  reap(): Promise<void>;
}

export interface SandboxContext {
  config: () => Config;
  home: Home;
  clock: Clock;
  log: Log;
  /** The operator's variables. */
  env: NodeJS.ProcessEnv;
  /** In place of this computer's lookups and connections. */
  network?: Network;
  /** Without it, a job has only the system's programs and our Node. */
  toolchains?: Pick<Toolchains, 'forJob'>;
}
