import * as z from 'zod/mini';
import { OPENAI } from '../model-apis.ts';
import type { Preset } from './preset.ts';

const failureMeta = z.object({
  jetbrains: z.object({
    air: z.object({
      sessionFailure: z.object({ severity: z.literal('error'), title: z.string() }),
    }),
  }),
});

export const codex: Preset = {
  id: 'codex',
  label: 'Codex',
  argv: ['codex-acp'],
  adapter: { name: '@agentclientprotocol/codex-acp', version: '2.13.0' },
  apis: [OPENAI],
  login: { file: '.codex/auth.json', keyPath: ['OPENAI_API_KEY'] },
  signIn: 'Give an OpenAI API key in Settings or as OPENAI_API_KEY, or run `codex login`.',
  efforts: ['low', 'medium', 'high', 'xhigh'],
  instructionsFile: '.codex/AGENTS.md',
  skillsDir: '.agents/skills',
  statePaths: ['.codex/sessions'],
  helpers: /codex-code-mode-host/,
  setUp: ({ provider, model, effort }) => ({
    env: {
      // Its own sandbox cannot start inside ours.
      INITIAL_AGENT_MODE: 'agent-full-access',
      NO_BROWSER: '1',
      CODEX_ACP_PROMPT_SUGGESTIONS: 'false',
      ...(provider && { MODEL_PROVIDER: 'boxseat' }),
      CODEX_CONFIG: JSON.stringify({
        model,
        model_reasoning_effort: effort,
        model_providers: provider && {
          boxseat: {
            // By this name it decides whether the server can compact a conversation.
            name: provider.official ? 'OpenAI' : 'Boxseat',
            base_url: '${OPENAI_BASE_URL}',
            env_key: provider.keyVariable,
            wire_api: 'responses',
          },
        },
        ...(provider?.official === false && { web_search: 'disabled' }),
      }),
    },
    homeFiles: {
      // Goals and subagents go on after a turn has ended. Plugins are fetched at each start.
      '.codex/config.toml':
        '[features]\ngoals = false\nmulti_agent = false\nplugins = false\n[analytics]\nenabled = false\n',
    },
  }),
  clientMeta: { jetbrains: { air: { version: 1, capabilities: ['sessionFailure'] } } },
  failureIn: (meta) => failureMeta.safeParse(meta).data?.jetbrains.air.sessionFailure.title,
};
