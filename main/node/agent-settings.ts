import { agentSpec, listedAgentIds, PRESETS } from '../agents/presets.ts';
import type { Reason } from '../platform/problem.ts';
import type { Config } from '../home/config/config.ts';

export const NO_AGENT: Reason = {
  code: 'no_agent',
  sentence: 'No agent is set.',
  fix: 'Choose one in Settings, pass --agent claude (or another preset), or set seller.agent_command in config.toml.',
};

/** What can be told from the settings alone, before any probe. */
export function whyNoAgentIsSet(config: Config): Reason | undefined {
  const ids = listedAgentIds(config);
  if (ids.length === 0) return NO_AGENT;
  if (ids.some((id) => agentSpec(id, config).argv.length > 0)) return undefined;
  const known = [...PRESETS.keys(), ...Object.keys(config.agents)].join(', ');
  return {
    code: 'no_agent',
    sentence: `There is no agent called "${ids.join('" or "')}".`,
    fix: `Choose from ${known}, or define it as [agents.<name>] in config.toml.`,
  };
}
