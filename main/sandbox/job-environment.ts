import { createHash, randomBytes } from 'node:crypto';
import type { Home } from '../home/home.ts';
import { createEgressProxy } from './network/egress.ts';
import type { Port } from './supervisor/launches.ts';
import type { Command, SandboxContext } from './sandbox.ts';

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];
const OWN_LOOPBACK = 'localhost,127.0.0.1,::1';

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
  place: { homeDir: string; tempDir: string; path?: string; proxied: boolean },
): Record<string, string> {
  const proxied = place.proxied && command.network === 'policy';
  return {
    ...(place.path && { PATH: place.path }),
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TERM: 'dumb',
    ...(command.user !== 'git' && pick(env, config().sandbox.forward_env)),
    HOME: place.homeDir,
    TMPDIR: place.tempDir,
    ...(proxied && { NO_PROXY: OWN_LOOPBACK, no_proxy: OWN_LOOPBACK, NODE_USE_ENV_PROXY: '1' }),
    ...command.env,
  };
}

export function portsOf(command: Command, context: SandboxContext, proxied: boolean): Port[] {
  const services = Object.entries(command.services ?? {});
  const ports = services.map(([variable, serve]) => ({ variables: [variable], serve }));
  if (!proxied || command.network === 'none') return ports;
  let told = false;
  const serve = createEgressProxy({
    allowedHosts: context.config().sandbox.allowed_hosts,
    onRefused() {
      // The host's name is the job's own business, and the job may be private.
      if (!told) context.log.info('A job asked for an address that the network rule refuses.');
      told = true;
    },
  });
  return [{ variables: PROXY_VARIABLES, serve }, ...ports];
}
