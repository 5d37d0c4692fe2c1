import type { Limits } from '../../home/config/config.ts';
import type { LimitName, ProcessView } from '../sandbox.ts';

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
  /** Each is a loopback port to open, given as the variables that get its address. */
  ports: string[][];
}

export type Outcome = { code: number } | { signal: string } | { failure: string };

/** What the host can ask of a supervisor. Each call is one channel: JSON in, JSON out. */
export interface SupervisorCalls {
  hello(request: object): true;
  /** Answers when the command and all that it started are gone. */
  run(request: RunRequest): Promise<Outcome>;
  kill(request: { id: string }): Promise<void>;
  view(request: { id: string; variables: string[] }): ProcessView | undefined;
  // The rest are for containers.
  layOut(request: { sharedWork: boolean }): void;
  place(request: { path: string; base64: string; mode: number }): void;
  adoptWork(request: object): void;
  shareWork(request: object): void;
  inspect(request: { jobUid: number; limits: Limits; bytesElsewhere: number }): {
    breach?: LimitName;
    jobProcesses: number;
  };
}

/** Where things are inside the built-in sandbox and inside a container. */
export const INSIDE = {
  root: '/box',
  work: '/box/work',
  home: '/box/home',
  temp: '/tmp',
  gitWorkerHome: '/box/git-worker',
  copies: '/box/files',
};

/** Sets each service's variable, and fills in `${NAME}` where another value names a service. */
export function withAddresses(env: Record<string, string>, addresses: Record<string, string>) {
  const fill = (value: string) =>
    value.replace(/\$\{(\w+)\}/g, (whole, name: string) =>
      Object.hasOwn(addresses, name) ? String(addresses[name]) : whole,
    );
  const filled = Object.entries(env).map(([name, value]) => [name, fill(value)] as const);
  return { ...Object.fromEntries(filled), ...addresses };
}
