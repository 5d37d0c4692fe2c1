import { Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { isPlainHost } from '../../home/config/mirrors.ts';
import {
  bracketed,
  type Endpoint,
  hostAndPort,
  isHostAllowed,
  isNamed,
  type NetworkRules,
  type WhyRefused,
} from './rules.ts';

/**
 * The change under `[sandbox]` that lifts one refusal and no other. A host that was only missing
 * from the list stays closed if it turns out to be private, so that is always a second decision.
 */
export function settingsThatAllow(
  refused: Endpoint & { why: WhyRefused },
  rules: NetworkRules,
): Partial<NetworkRules> {
  const { host, port, why } = refused;
  if (!isPlainHost(bracketed(host)) || !Number.isInteger(port) || port < 1 || port > 65_535) {
    throw new Problem('bad_host', `${oneLine(`${host}:${port}`, 80)} is not a host and port.`);
  }
  if (isNamed(refused, rules)) return {};
  const entry = hostAndPort(refused);
  if (why === 'private') return { private_hosts: [...rules.private_hosts, entry] };
  if (isHostAllowed(host, port, rules.allowed_hosts)) return {};
  return { allowed_hosts: [...(rules.allowed_hosts ?? []), entry] };
}
