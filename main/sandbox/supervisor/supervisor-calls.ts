import type { Bytes } from '../../platform/calls.ts';
import type { Limits } from '../../api/views/config.ts';
import type { LimitName, ProcessView } from '../sandbox.ts';
import type { HomeContents } from './home-contents.ts';

/** A port to open on the job's loopback. */
export interface PortRequest {
  /** Each is set to its address. */
  variables: string[];
  /** Absent means any free port. */
  at?: { host: string; port: number };
}

/** A path is bytes, written as Latin-1. A file's content follows the request. */
export type Entry =
  | { kind: 'folder'; path: string }
  | { kind: 'link'; path: string; target: string }
  | { kind: 'file'; path: string; mode: number };

export interface RunRequest {
  /** Names the command's channels, and is the mark that its processes carry. */
  id: string;
  argv: string[];
  env: Record<string, string>;
  /** Puts `env` on top of the variables that a container's image sets. */
  keepImageEnv?: boolean;
  workDir: string;
  homeDir: string;
  tempDir: string;
  homeFiles: Record<string, string>;
  ports: PortRequest[];
}

export type Outcome = { code: number } | { signal: string } | { failure: string };

/** What the host can ask of a supervisor. */
export interface SupervisorCalls {
  hello(request: object): true;
  /** Answers when the command and all that it started are gone. */
  run(request: RunRequest): Promise<Outcome>;
  kill(request: { id: string }): Promise<void>;
  view(request: { id: string; variables: string[] }): ProcessView | undefined;
  // The rest are for containers.
  layOut(request: { sharedWork: boolean }): void;
  place(entry: Entry, content: Bytes): Promise<void>;
  fillHome(request: HomeContents): void;
  /** A Pod's work folder is sticky, so only the git worker's uid can move or remove its entries. */
  setWorkAside(request: object): string;
  adoptWork(request: { aside: string }): void;
  removeAside(request: { aside: string }): void;
  shareWork(request: object): void;
  /** Tells a Pod that the seat is still there. */
  keepAlive(request: object): void;
  measureCaches(request: { mostBytes: number }): Promise<{ bytes: number; hidden: boolean }>;
  inspect(request: {
    jobUid: number;
    limits: Limits;
    bytesElsewhere: number;
    ownDisks: string[];
  }): {
    breach?: LimitName;
    jobProcesses: number;
    /** All that is in use on the disk that holds the caches. */
    cacheDiskBytes: number;
  };
}

/** Where things are inside the built-in sandbox and inside a container. */
export const INSIDE = {
  root: '/box',
  work: '/box/work',
  home: '/box/home',
  temp: '/tmp',
  caches: { shared: '/box/cache', exclusive: '/box/build-cache' },
  gitWorkerHome: '/box/git-worker',
  copies: '/box/files',
  keepAlive: '/box/seat-is-there',
};

/** In the command line of the process that does nothing but keep a Pod's job container open. */
export const IDLE_MARK = 'boxseat-idle';

/** Sets each service's variable, and fills in `${NAME}` or `${NAME:port}` where another value names a service. */
export function withAddresses(env: Record<string, string>, addresses: Record<string, string>) {
  const fill = (value: string) =>
    value.replace(/\$\{(\w+)(:port)?\}/g, (whole, name: string, onlyPort?: string) => {
      if (!Object.hasOwn(addresses, name)) return whole;
      return onlyPort ? new URL(String(addresses[name])).port : String(addresses[name]);
    });
  const filled = Object.entries(env).map(([name, value]) => [name, fill(value)] as const);
  return { ...Object.fromEntries(filled), ...addresses };
}
