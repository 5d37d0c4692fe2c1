import { manifestsFor } from '../../../main/sandbox/backends/cluster/manifests.ts';
import { testConfig } from '../config.ts';
import { startCluster } from './cluster.ts';

const CACHE_VOLUMES = 8;

function cacheVolume(number: number) {
  const spec = {
    storageClassName: 'caches',
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: '1Gi' },
    hostPath: { path: `/var/lib/caches/${number}` },
  };
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `cache-${number}` },
    spec,
  };
}

/** A cluster as an operator would set it up. Its `keys` sign in with the shipped role, and no more. */
export async function startClusterForSeats() {
  const cluster = await startCluster();
  const { kubectl } = cluster;
  try {
    const kubernetes = { cpu_millicores: 10, memory_request_mb: 64 };
    const withCaches = { ...kubernetes, cache_storage_class: 'caches' };
    const config = testConfig({ seller: { slots: 30 }, sandbox: { kubernetes: withCaches } });
    await kubectl('apply -f -', manifestsFor(config));
    const numbers = [...Array(CACHE_VOLUMES).keys()];
    await cluster.sh(
      `mkdir /var/lib/caches; cd /var/lib/caches; mkdir -m 777 ${numbers.join(' ')}`,
    );
    await kubectl('apply -f -', {
      apiVersion: 'v1',
      kind: 'List',
      items: numbers.map(cacheVolume),
    });
    await cluster.enforcePolicies(true);
    const token = await kubectl('-n boxseat create token seat --duration 12h');
    const kubeconfig = cluster.kubeconfig(token);
    /** For `[sandbox]`, with these under `[sandbox.kubernetes]`. */
    const keysWith = (more = {}) => ({
      mode: 'kubernetes',
      image: cluster.images.job,
      kubernetes: { ...kubernetes, kubeconfig, ...more },
    });
    const list = async (kinds: string) =>
      JSON.parse(await kubectl(`-n boxseat get ${kinds} -o json`)).items;
    return { ...cluster, token, keysWith, keys: keysWith(), list };
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}
