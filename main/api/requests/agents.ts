import * as z from 'zod/mini';
import { id, nothing, takes, text } from '../request.ts';
import type { AgentStatus, FoundAgent, ModelList, ProviderView } from '../views/agents.ts';

/** A key goes in and never comes back out. No key removes the stored one. */
const key = z.optional(text(2000));

export const agentRequests = {
  findAgents: takes(nothing).gives<FoundAgent[]>(),
  findProviders: takes(nothing).gives<ProviderView[]>(),
  /** Those that the provider lists or, with none chosen, the agent and its maker. */
  listModels: takes(
    z.strictObject({ agentId: z.optional(id), provider: z.optional(id) }),
  ).gives<ModelList>(),
  installAgent: takes(id).gives(),
  setModelKey: takes(z.strictObject({ agentId: id, key })).gives(),
  /** It is kept for the origin that the provider has now. */
  setProviderKey: takes(z.strictObject({ provider: id, key })).gives(),
  setMcpSecret: takes(z.strictObject({ agentId: id, server: id, key })).gives(),
  probeAgent: takes(id).gives<AgentStatus>(),
  /** Only during set-up: a turn costs tokens, and a seat that has started probes by itself. */
  probeAgents: takes(nothing).gives(),
  tokensToday: takes(nothing).gives<number>(),
};
