import { createHash, randomBytes } from 'node:crypto';
import type { Home } from '../home/home.ts';
import type { Command, SandboxContext } from './sandbox.ts';

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** Tells this run of the app from earlier ones. */
export const RUN_ID = randomBytes(4).toString('hex');

export function homeId(home: Home): string {
  return createHash('sha256').update(home.dir).digest('hex').slice(0, 12);
}

/** Names a process, folder or container, so that a later run of this home can tell it is its own. */
export function newMark(home: Home): string {
  return `boxseat-${homeId(home)}-${RUN_ID}-${randomBytes(4).toString('hex')}`;
}

export function leftoverMark(home: Home): string {
  return `boxseat-${homeId(home)}-(?!${RUN_ID})[0-9a-f]{8}-`;
}

export function pick(env: NodeJS.ProcessEnv, names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}

export function environmentOf(
  command: Command,
  { config, env }: SandboxContext,
  place: {
    homeDir: string;
    tempDir: string;
    path?: string;
    /** For the toolchains and package managers. */
    variables: Record<string, string>;
    /** Whether it gets the operator's `forward_env`. */
    inherits: boolean;
  },
): Record<string, string> {
  return {
    ...(place.path && { PATH: place.path }),
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TERM: 'dumb',
    ...place.variables,
    ...(place.inherits && pick(env, config().sandbox.forward_env)),
    HOME: place.homeDir,
    TMPDIR: place.tempDir,
    ...command.env,
  };
}
