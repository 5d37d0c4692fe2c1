import type { toolchainRequests } from '../../api/requests/toolchains.ts';
import type { Handlers } from './types.ts';

export const toolchainHandlers: Handlers<typeof toolchainRequests> = {
  toolchains: ({ node }) => node.sandbox.toolchains.list(),
  async findToolchains(operator) {
    await operator.node.sandbox.toolchains.refresh();
    operator.changed('settings');
  },
};
