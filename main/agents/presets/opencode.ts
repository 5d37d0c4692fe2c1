import { ANTHROPIC, GEMINI, OPENAI } from '../model-apis.ts';
import type { Provider } from '../providers.ts';
import type { Preset } from './preset.ts';

/** Under a maker's own id, OpenCode knows each model's context window and features. */
const CLIENTS = {
  anthropic: { id: 'anthropic', path: '/v1', effort: (effort: string) => ({ effort }) },
  openai: { id: 'openai', path: '', effort: (reasoningEffort: string) => ({ reasoningEffort }) },
  gemini: {
    id: 'google',
    path: '/v1beta',
    effort: (thinkingLevel: string) => ({ thinkingConfig: { thinkingLevel } }),
  },
};

function modelConfig({ api, official, keyVariable }: Provider, model: string, effort?: string) {
  const client = CLIENTS[api.kind];
  // Most other servers have Chat Completions, and not Responses.
  const compatible = api === OPENAI && !official;
  const id = compatible ? 'boxseat' : client.id;
  const provider = {
    npm: compatible ? '@ai-sdk/openai-compatible' : `@ai-sdk/${id}`,
    options: {
      baseURL: `\${${api.baseUrlVariable}}${client.path}`,
      apiKey: `{env:${keyVariable}}`,
    },
    models: { [model]: { options: effort ? client.effort(effort) : {} } },
  };
  const name = `${id}/${model}`;
  return { model: name, small_model: name, enabled_providers: [id], provider: { [id]: provider } };
}

const build = `opencode-${process.platform}-${process.arch}`;

export const opencode: Preset = {
  id: 'opencode',
  label: 'OpenCode',
  argv: ['opencode', 'acp'],
  adapter: {
    name: 'opencode-ai',
    version: '1.19.5',
    // The baseline build also runs on processors without AVX2.
    binaries: [`${build}-baseline/bin/opencode`, `${build}/bin/opencode`],
  },
  apis: [ANTHROPIC, OPENAI, GEMINI],
  signIn: "Choose a provider and a model for it in Settings, and give that provider's key.",
  // It would otherwise send the task to a free model of its maker's choosing.
  needsModel: true,
  efforts: ['low', 'medium', 'high'],
  instructionsFile: '.config/opencode/AGENTS.md',
  skillsDir: '.config/opencode/skills',
  statePaths: ['opencode.db', 'opencode.db-wal'].map((file) => `.local/share/opencode/${file}`),
  setUp({ provider, model, effort }) {
    if (!provider || !model) return {};
    return {
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          ...modelConfig(provider, model, effort),
          agent: { title: { disable: true } },
          permission: { '*': 'allow', question: 'deny' },
          share: 'disabled',
          snapshot: false,
          lsp: false,
        }),
      },
    };
  },
};
