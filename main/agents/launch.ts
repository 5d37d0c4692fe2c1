import { basename } from 'node:path';
import type { Config, Limits } from '../api/views/config.ts';
import type { Home } from '../home/home.ts';
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { findProgram } from '../sandbox/find-program.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { type Credentials, findCredentials } from './credentials.ts';
import { locate } from './discovery.ts';
import { installAdvice } from './failures.ts';
import { type McpServers, mcpServersOf } from './mcp-servers.ts';
import { type AgentSpec, agentSpec, PRESETS } from './presets.ts';
import type { Environment, ProviderSources } from './providers.ts';
import { packSkills } from './skills.ts';

const NO_WAKE_UP =
  'You work unattended. Nobody answers questions, and nothing wakes you later. Once you end your turn, every command that still runs is killed and the files are taken as they are. So never end your turn to wait for something.';

/** An agent's settings, made into all that its process is started with. */
export interface Launch {
  spec: AgentSpec;
  argv: string[];
  env: Record<string, string>;
  homeFiles: Record<string, string>;
  credentials: Credentials;
  mcpServers: McpServers;
  /** Standing instructions, for an agent that has no file for them. */
  afterFirstPrompt?: string;
  /** Gives a tar archive. */
  skills: () => Promise<Buffer | undefined>;
  limits: Limits;
}

export interface LaunchParts {
  config: () => Config;
  home: Home;
  sandbox: Pick<Sandbox, 'mode'>;
  env: Environment;
  modelKey?: (name: string) => string | undefined;
}

export function sourcesOf({
  config,
  env,
  modelKey,
}: Omit<LaunchParts, 'home' | 'sandbox'>): ProviderSources {
  return { config: config(), env, savedKey: (name) => modelKey?.(name) };
}

/** Rejects with a Problem that says why this agent cannot start. */
export async function planLaunch(id: string, parts: LaunchParts): Promise<Launch> {
  const spec = agentSpec(id, parts.config());
  const { preset, settings } = spec;
  const argv = await commandOf(spec, parts);
  const sources = sourcesOf(parts);
  const credentials = findCredentials(spec, sources);
  const { model, effort, instructions, skills_dir } = settings;
  const provider = credentials.providers.length === 1 ? credentials.providers[0] : undefined;
  if (preset?.needsModel && spec.argv === preset.argv && !(provider && model)) {
    throw new Problem('model_unset', `${preset.label} needs a provider and a model.`, {
      fix: 'Choose both in Settings, or under [agents.<name>] in config.toml.',
    });
  }
  const setup = preset?.setUp?.({ provider, model, effort });
  const standing = [preset && NO_WAKE_UP, instructions].filter(Boolean).join('\n\n');
  const file = preset?.instructionsFile;
  const mcpServers = mcpServersOf(spec, sources);
  for (const server of mcpServers.local) server.argv = await serverCommand(server, parts);
  return {
    spec,
    argv,
    env: { ...setup?.env, ...credentials.env },
    homeFiles: { ...setup?.homeFiles, ...(file && { [file]: standing }), ...credentials.homeFiles },
    credentials,
    mcpServers,
    afterFirstPrompt: file ? undefined : standing,
    skills: async () => (skills_dir ? packSkills(skills_dir, parts) : undefined),
    limits: parts.config().sandbox.limits,
  };
}

const runsHostPrograms = ({ mode }: LaunchParts['sandbox']) =>
  ['builtin', 'launcher', 'none'].includes(mode);

/** An image or a launcher may hold a program that this computer lacks. */
function programIn(sandbox: LaunchParts['sandbox'], typed: string, found: string | undefined) {
  if (!runsHostPrograms(sandbox)) return typed;
  return found ?? (sandbox.mode === 'launcher' ? typed : undefined);
}

async function commandOf(spec: AgentSpec, { home, sandbox, env }: LaunchParts): Promise<string[]> {
  const [typed, ...args] = spec.argv;
  if (!typed) {
    const name = oneLine(spec.settings.preset ?? spec.id, 40);
    throw new Problem('unknown_agent', `No agent is named ${name}.`, {
      fix: `Choose one of ${[...PRESETS.keys()].join(', ')}, or give it an argv under [agents.<name>].`,
    });
  }
  const program = programIn(sandbox, typed, await locate(spec, home, env));
  if (program) return [program, ...args];
  throw new Problem('agent_missing', `The program ${typed} was not found.`, {
    fix: installAdvice(spec),
  });
}

async function serverCommand(
  { name, argv: [typed = '', ...args] }: McpServers['local'][number],
  { sandbox, env }: LaunchParts,
): Promise<string[]> {
  // Every sandbox has the app's own Node.
  const asTyped = typed === 'node' || basename(typed) !== typed;
  const program = programIn(sandbox, typed, asTyped ? typed : await findProgram(typed, env));
  if (program) return [program, ...args];
  throw new Problem(
    'mcp_missing',
    `The program ${typed} of the MCP server ${name} was not found.`,
    {
      fix: 'Install it, or give its full path.',
    },
  );
}
