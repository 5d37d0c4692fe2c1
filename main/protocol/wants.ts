import type { Reason } from '../platform/problem.ts';
import type { AgentListing, Brief } from './job.ts';

const FAMILY_OF_AGENT = new Map([
  ['claude', 'claude-code'],
  ['codex', 'codex'],
  ['cursor', 'cursor'],
]);

export function familyOf(agentName: string | undefined): string | undefined {
  return FAMILY_OF_AGENT.get(requestedAgent(agentName) ?? '');
}

/** Names compare trimmed and in lower case. `any` asks for nothing. */
export function requestedAgent(name: string | undefined): string | undefined {
  const agent = name?.trim().toLowerCase();
  return agent && agent !== 'any' ? agent : undefined;
}

/**
 * Why a buyer would pass over a claim for this agent (V2.17). The sentences name nothing that was
 * asked for, since on a private job that is confidential.
 */
export function unmetWant(
  wants: Brief['wants'],
  agent: AgentListing,
  capabilities: string[],
): Reason | undefined {
  if (wants.model && !wants.agent) {
    const sentence = 'The offer names a model but no agent, so no claim can win it.';
    return { code: 'unawardable', sentence };
  }
  if (wants.agent && wants.agent !== requestedAgent(agent.name)) {
    return { code: 'wrong_agent', sentence: 'The offer asks for another agent.' };
  }
  if (wants.family && wants.family !== (agent.family ?? familyOf(agent.name))) {
    return { code: 'wrong_family', sentence: 'The offer asks for another family of agents.' };
  }
  if (wants.model && wants.model !== agent.model) {
    return { code: 'wrong_model', sentence: 'The offer asks for a model that is not run here.' };
  }
  if (wants.capabilities.some((capability) => !capabilities.includes(capability))) {
    const sentence = 'The offer needs a toolchain that jobs cannot reach here.';
    return { code: 'capability_missing', sentence };
  }
  return undefined;
}
