import * as z from 'zod/mini';
import { discoverAgents } from '../../../agents/discovery.ts';
import { hasModelKey, setModelKey } from '../../../agents/model-keys.ts';
import { tokensUsedToday } from '../../../agents/token-budget.ts';
import { systemClock } from '../../../platform/clock.ts';
import { oneLine } from '../../../platform/text.ts';
import { id, nothing, request, text } from '../request.ts';

export const agentRequests = {
  findAgents: request(nothing, async ({ node, home }) => {
    const found = await discoverAgents({ home, config: () => node.config() });
    return found.map((agent) => ({ ...agent, hasKey: hasModelKey(node.store, agent.id) }));
  }),
  installAgent: request(id, async (operator, agentId) => {
    const { installAdapter } = await import('../../../agents/install.ts');
    await operator.withProgress(`install ${agentId}`, (report) =>
      installAdapter(agentId, { home: operator.home, onOutput: (line) => report(oneLine(line)) }),
    );
    operator.changed('settings');
  }),
  /** A key goes in and never comes back out. No key removes the stored one. */
  setModelKey: request(
    z.strictObject({ agentId: id, key: z.optional(text(2000)) }),
    (operator, { agentId, key }) => {
      const { store, cipher, agents } = operator.node;
      setModelKey(store, cipher, agentId, key);
      if (agents.statuses().some(({ id }) => id === agentId)) void agents.probe(agentId);
      operator.changed('settings');
    },
  ),
  probeAgent: request(id, ({ node }, agentId) => node.agents.probe(agentId)),
  /** A turn costs tokens, and a seat that has started proves its agents itself. */
  probeAgents: request(nothing, (operator) =>
    operator.overview().state === 'setup' ? operator.node.agents.start() : undefined,
  ),
  tokensToday: request(nothing, ({ node }) => tokensUsedToday(node.store, systemClock)),
};
