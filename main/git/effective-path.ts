import { Problem } from '../platform/problem.ts';
import type { SandboxConfig } from '../home/config/config.ts';
import type { DeliveryPath } from './workspace.ts';

const on = (path: DeliveryPath['path'], code: string, sentence: string): DeliveryPath => ({
  path,
  reason: { code, sentence },
});

/** Where a job's git steps run, and why. `uid` is absent on Windows. */
export function effectiveDeliveryPath(
  sandbox: Pick<SandboxConfig, 'mode' | 'container_delivery'>,
  uid: number | undefined,
): DeliveryPath {
  const { mode, container_delivery: chosen } = sandbox;
  if (mode === 'kubernetes') {
    if (chosen !== false)
      return on(
        'container',
        'on_cluster',
        'Jobs run on a Kubernetes cluster, where a Pod cannot share a folder with this computer.',
      );
    throw new Problem(
      'cluster_needs_container_delivery',
      'container_delivery is false, but a Pod cannot share a folder with this computer.',
      { fix: 'Under [sandbox] in config.toml, remove container_delivery.' },
    );
  }
  if (mode !== 'docker') {
    if (!chosen)
      return on('host', 'no_container', `The sandbox mode is ${mode}, so there is no container.`);
    throw new Problem(
      'container_delivery_needs_docker',
      `container_delivery is true, but the sandbox mode is ${mode}, which has no container.`,
      { fix: 'Under [sandbox] in config.toml, set mode = "docker" or remove container_delivery.' },
    );
  }
  if (chosen) return on('container', 'opted_in', 'container_delivery is set to true.');
  if (chosen === false)
    return on('host', 'opted_out', 'You opted out: container_delivery is set to false.');
  if (uid === 0) {
    return on(
      'host',
      'running_as_root',
      'The seat runs as root, where container delivery is off unless container_delivery is true.',
    );
  }
  return on('container', 'docker_default', 'Container delivery is the default in docker mode.');
}
