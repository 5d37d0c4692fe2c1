import { discoverAgents } from '../../agents/discovery.ts';
import { hasModelKey, setModelKey } from '../../agents/model-keys.ts';
import { tokensUsedToday } from '../../agents/token-budget.ts';
import { systemClock } from '../../platform/clock.ts';
import { oneLine } from '../../platform/text.ts';
import type { agentRequests } from '../../api/requests/agents.ts';
import type { Handlers } from './types.ts';

export const agentHandlers: Handlers<typeof agentRequests> = {
  async findAgents({ node, home }) {
    const found = await discoverAgents({ home, config: () => node.config() });
    return found.map((agent) => ({ ...agent, hasKey: hasModelKey(node.store, agent.id) }));
  },
  async installAgent(operator, agentId) {
    const { installAdapter } = await import('../../agents/install.ts');
    await operator.withProgress(`install ${agentId}`, (report) =>
      installAdapter(agentId, { home: operator.home, onOutput: (line) => report(oneLine(line)) }),
    );
    operator.changed('settings');
  },
  setModelKey(operator, { agentId, key }) {
    const { store, cipher, agents } = operator.node;
    setModelKey(store, cipher, agentId, key);
    if (agents.statuses().some(({ id }) => id === agentId)) void agents.probe(agentId);
    operator.changed('settings');
  },
  probeAgent: ({ node }, agentId) => node.agents.probe(agentId),
  probeAgents: (operator) =>
    operator.overview().state === 'setup' ? operator.node.agents.start() : undefined,
  tokensToday: ({ node }) => tokensUsedToday(node.store, systemClock),
};
