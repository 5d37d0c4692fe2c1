import type { sandboxRequests } from '../../api/requests/sandbox.ts';
import { loadConfig } from '../../home/config/load.ts';
import { manifestsFor } from '../../sandbox/backends/cluster/manifests.ts';
import { settingsThatAllow } from '../../sandbox/network/allow-host.ts';
import type { Handlers } from './types.ts';

export const sandboxHandlers: Handlers<typeof sandboxRequests> = {
  async allowHost(operator, refused) {
    const sandbox = settingsThatAllow(refused, operator.node.config().sandbox);
    await operator.saveSettings({ sandbox });
  },
  async cacheUsage({ node: { sandbox } }) {
    // The budget may just have been lowered.
    await sandbox.caches.trim();
    return sandbox.caches.usage();
  },
  clusterManifests: ({ home }) => manifestsFor(loadConfig(home).config),
  async clearCaches(operator) {
    await operator.node.sandbox.caches.clear();
    operator.changed('settings');
  },
};
