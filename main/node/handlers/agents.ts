import { discoverAgents, discoverProviders, makerOf } from '../../agents/discovery.ts';
import { mcpSecretName, providerKeyName, setModelKey } from '../../agents/model-keys.ts';
import { type AgentSpec, agentSpec } from '../../agents/presets.ts';
import { findProvider } from '../../agents/providers.ts';
import { tokensUsedToday } from '../../agents/token-budget.ts';
import type { agentRequests } from '../../api/requests/agents.ts';
import { systemClock } from '../../platform/clock.ts';
import { Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import type { Handlers } from './types.ts';

type Operator = Parameters<Handlers<typeof agentRequests>['findAgents']>[0];

/** Shows a change, and tests the agents in use that it affects. */
function applyTo(operator: Operator, isAffected: (spec: AgentSpec) => boolean): void {
  const { node } = operator;
  for (const { id } of node.agents.statuses()) {
    if (isAffected(agentSpec(id, node.config()))) void node.agents.retest(id);
  }
  operator.changed('settings');
}

export const agentHandlers: Handlers<typeof agentRequests> = {
  findAgents: ({ node, home }) => discoverAgents(home, node.agents.sources()),
  findProviders: ({ node }) => discoverProviders(node.agents.sources()),
  listModels: ({ node }, choice) => node.agents.models(choice),
  async installAgent(operator, agentId) {
    const { installAdapter } = await import('../../agents/install.ts');
    const presetId = agentSpec(agentId, operator.node.config()).preset?.id ?? agentId;
    await operator.withProgress(`install ${presetId}`, (report) =>
      installAdapter(presetId, { home: operator.home, onOutput: (line) => report(oneLine(line)) }),
    );
    applyTo(operator, ({ preset }) => preset?.id === presetId);
  },
  setModelKey(operator, { agentId, key }) {
    setModelKey(operator.node.store, operator.node.cipher, agentId, key);
    applyTo(operator, ({ id }) => id === agentId);
  },
  setProviderKey(operator, { provider, key }) {
    const { store, cipher, agents } = operator.node;
    const { baseUrl } = findProvider(provider, agents.sources());
    setModelKey(store, cipher, providerKeyName(provider, baseUrl), key);
    applyTo(operator, (spec) => (spec.settings.provider ?? makerOf(spec) ?? provider) === provider);
  },
  setMcpSecret(operator, { agentId, server, key }) {
    const { node } = operator;
    const url = agentSpec(agentId, node.config()).settings.mcp_servers?.[server]?.url;
    if (!url)
      throw new Problem('no_such_server', 'That agent has no remote MCP server of this name.');
    setModelKey(node.store, node.cipher, mcpSecretName(agentId, server, url), key);
    operator.changed('settings');
  },
  probeAgent: ({ node }, agentId) => node.agents.probe(agentId),
  probeAgents: (operator) =>
    operator.overview().state === 'setup' ? operator.node.agents.start() : undefined,
  tokensToday: ({ node }) => tokensUsedToday(node.store, systemClock),
};
