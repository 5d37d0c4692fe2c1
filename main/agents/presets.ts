import { basename } from 'node:path';
import type { Config } from '../home/config/config.ts';
import { ANTHROPIC, OPENAI, type Provider } from './providers.ts';

export interface Preset {
  label: string;
  argv: [program: string, ...args: string[]];
  /** The adapter release that this build was tested with. */
  adapter?: { name: string; version: string };
  /** Absent when the agent speaks to its maker in a way that the proxy cannot follow. */
  provider?: Provider;
  keyVariable: string;
  /** Where its command-line tool keeps a sign-in, under the operator's home. */
  login: { file: string; keyPath?: string[]; keyVariable?: string };
  env?: Record<string, string>;
  homeFiles?: Record<string, string>;
  /** For an agent that ignores the base URL's variable. The sandbox fills in `${…}`. */
  proxiedEnv?: (keyVariable: string) => Record<string, string>;
  signIn: string;
}

export const PRESETS = new Map<string, Preset>([
  [
    'claude',
    {
      label: 'Claude Code',
      argv: ['claude-agent-acp'],
      adapter: { name: '@agentclientprotocol/claude-agent-acp', version: '0.101.0' },
      provider: ANTHROPIC,
      keyVariable: 'ANTHROPIC_API_KEY',
      login: {
        file: '.claude/.credentials.json',
        keyPath: ['claudeAiOauth', 'accessToken'],
        keyVariable: 'CLAUDE_CODE_OAUTH_TOKEN',
      },
      env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
      // Have it ask us for permissions. Left alone it asks a second model, at the operator's cost.
      homeFiles: { '.claude/settings.json': '{"permissions":{"defaultMode":"default"}}' },
      signIn:
        'Give an Anthropic API key, or a token from `claude setup-token`, in Settings or as ANTHROPIC_API_KEY.',
    },
  ],
  [
    'codex',
    {
      label: 'Codex',
      argv: ['codex-acp'],
      adapter: { name: '@agentclientprotocol/codex-acp', version: '2.13.0' },
      provider: OPENAI,
      keyVariable: 'OPENAI_API_KEY',
      login: { file: '.codex/auth.json', keyPath: ['OPENAI_API_KEY'] },
      // Its own sandbox cannot start inside ours.
      env: { INITIAL_AGENT_MODE: 'agent-full-access', NO_BROWSER: '1' },
      proxiedEnv: (env_key) => ({
        MODEL_PROVIDER: 'boxseat',
        CODEX_CONFIG: JSON.stringify({
          model_providers: {
            boxseat: {
              name: 'OpenAI',
              base_url: '${OPENAI_BASE_URL}',
              env_key,
              wire_api: 'responses',
            },
          },
        }),
      }),
      signIn: 'Give an OpenAI API key in Settings or as OPENAI_API_KEY, or run `codex login`.',
    },
  ],
  [
    'cursor',
    {
      label: 'Cursor',
      argv: ['cursor-agent', 'acp'],
      keyVariable: 'CURSOR_API_KEY',
      login: { file: '.config/cursor/auth.json' },
      signIn:
        'Give a Cursor API key in Settings or as CURSOR_API_KEY, or run `cursor-agent login`.',
    },
  ],
]);

export interface AgentSpec {
  id: string;
  /** Absent for a bare `agent_command`. */
  name?: string;
  /** Empty for a name that nothing defines. */
  argv: string[];
  preset?: Preset;
}

const BARE_COMMAND_ID = 'custom';

/** In order of preference. */
export function listedAgentIds({ seller }: Config): string[] {
  if (seller.agents.length > 0) return [...new Set(seller.agents)];
  return seller.agent_command.length > 0 ? [BARE_COMMAND_ID] : [];
}

export function agentSpec(id: string, config: Config): AgentSpec {
  const bare = id === BARE_COMMAND_ID && !config.seller.agents.includes(id);
  const argv = bare
    ? config.seller.agent_command
    : (config.agents[id]?.argv ?? PRESETS.get(id)?.argv ?? []);
  return { id, name: bare ? undefined : id, argv, preset: PRESETS.get(id) ?? presetRunBy(argv) };
}

/** Recognises an adapter by its program or package name, as in `npx <package>@<version>`. */
function presetRunBy(argv: string[]): Preset | undefined {
  const programs = argv.map((word) => basename(word).replace(/@.*$/, ''));
  return [...PRESETS.values()].find((preset) => programs.includes(preset.argv[0]));
}
