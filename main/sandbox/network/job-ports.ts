import { classifyAddress } from '../../platform/addresses.ts';
import { isPlainHost } from '../../home/config/mirrors.ts';
import type { BoxSpec, Command, SandboxContext } from '../sandbox.ts';
import type { Port } from '../supervisor/launches.ts';
import { createEgressProxy, createPortForward, type EgressPolicy } from './egress.ts';
import { bracketed, namedOnLoopback } from './rules.ts';

export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];
/** A job chooses the hosts, and each one that is reported is stored and shown. */
const MOST_REPORTED = 50;

function refusalReporter(spec: BoxSpec, { log }: SandboxContext): EgressPolicy['onRefused'] {
  const reported = new Set<string>();
  return ({ host, port }, why) => {
    const key = `${why} ${host} ${port}`;
    if (reported.has(key) || reported.size >= MOST_REPORTED) return;
    // Allowing a name such as `*.com` would allow far more than one host.
    if (!isPlainHost(bracketed(host)) || port === 0) return;
    // The host's name is the job's own business, and the job may be private.
    if (reported.size === 0) log.info('A job asked for an address that the network rule refuses.');
    reported.add(key);
    spec.onRefused?.(host, port, why);
  };
}

/** Gives the ports that each command of one box finds on its loopback. */
export function jobPorts(
  spec: BoxSpec,
  context: SandboxContext,
  { proxied, forwardsLoopback }: { proxied: boolean; forwardsLoopback: boolean },
) {
  const { config, env, network } = context;
  const policy = { rules: () => config().sandbox, onRefused: refusalReporter(spec, context), env };
  return (command: Command): Port[] => {
    const services = Object.entries(command.services ?? {});
    const ports = services.map(([variable, serve]) => ({ variables: [variable], serve }));
    if (!proxied || command.network === 'none') return ports;
    const forwards = (forwardsLoopback ? namedOnLoopback(policy.rules()) : []).map((named) => ({
      variables: [],
      at: { ...named, host: classifyAddress(named.host) === 'loopback' ? named.host : '127.0.0.1' },
      serve: createPortForward(named, policy, network),
    }));
    const proxy = { variables: PROXY_VARIABLES, serve: createEgressProxy(policy, network) };
    // Those with fixed numbers come first, so that no other is given one of them.
    return [...forwards, proxy, ...ports];
  };
}
