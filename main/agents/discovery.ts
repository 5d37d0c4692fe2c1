import { basename, join } from 'node:path';
import type { Config } from '../home/config/config.ts';
import type { Home } from '../home/home.ts';
import type { Environment } from './credentials.ts';
import { type AgentSpec, agentSpec, PRESETS } from './presets.ts';
import { findProgram } from '../sandbox/find-program.ts';
import type { FoundAgent } from '../api/views/agents.ts';

/** Named after the program, which is all that an argv says of it. */
export function adapterDir(home: Home, program: string): string {
  return join(home.adaptersDir, program);
}

/** The adapter that the app installed comes first, since it is the release that was tested. */
export async function locate(
  { argv: [program] }: AgentSpec,
  home: Home,
  env: Environment,
): Promise<string | undefined> {
  if (!program || basename(program) !== program) return program;
  return findProgram(program, env, [join(adapterDir(home, program), 'node_modules', '.bin')]);
}

/** The presets and the operator's own agents, found or not. */
export function discoverAgents(parts: {
  home: Home;
  config: () => Config;
  env?: Environment;
}): Promise<FoundAgent[]> {
  const { home, env = process.env } = parts;
  const config = parts.config();
  const ids = new Set([...PRESETS.keys(), ...Object.keys(config.agents)]);
  return Promise.all(
    [...ids].map(async (id) => {
      const spec = agentSpec(id, config);
      const { preset } = spec;
      const { label = id, adapter } = PRESETS.get(id) ?? {};
      const variables = [preset?.keyVariable, ...Object.keys(preset?.provider?.keyVariables ?? {})];
      return {
        id,
        label,
        program: await locate(spec, home, env),
        installable: adapter && `${adapter.name}@${adapter.version}`,
        keyVariable: preset?.keyVariable,
        keyInEnvironment: variables.some((name) => name && env[name]),
        signIn: preset?.signIn ?? 'If it uses an Anthropic or OpenAI model, give it an API key.',
      };
    }),
  );
}
