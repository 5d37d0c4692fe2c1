import * as z from 'zod/mini';
import { id, nothing, takes, text } from '../request.ts';
import type { AgentStatus, FoundAgent } from '../views/agents.ts';

export const agentRequests = {
  findAgents: takes(nothing).gives<(FoundAgent & { hasKey: boolean })[]>(),
  installAgent: takes(id).gives(),
  /** A key goes in and never comes back out. No key removes the stored one. */
  setModelKey: takes(z.strictObject({ agentId: id, key: z.optional(text(2000)) })).gives(),
  probeAgent: takes(id).gives<AgentStatus>(),
  /** Only during set-up: a turn costs tokens, and a seat that has started probes by itself. */
  probeAgents: takes(nothing).gives(),
  tokensToday: takes(nothing).gives<number>(),
};
