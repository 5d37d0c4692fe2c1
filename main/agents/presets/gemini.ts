import { GEMINI } from '../model-apis.ts';
import type { Preset } from './preset.ts';

const thinking = (effort: string) => ({
  match: { overrideScope: 'core' },
  modelConfig: {
    generateContentConfig: { thinkingConfig: { thinkingLevel: effort.toUpperCase() } },
  },
});

export const gemini: Preset = {
  id: 'gemini',
  label: 'Gemini CLI',
  argv: ['gemini', '--acp'],
  adapter: { name: '@google/gemini-cli', version: '0.72.0' },
  apis: [GEMINI],
  signIn: 'Give a Gemini API key in Settings or as GEMINI_API_KEY.',
  efforts: ['low', 'medium', 'high'],
  instructionsFile: '.gemini/GEMINI.md',
  skillsDir: '.gemini/skills',
  statePaths: ['.gemini/tmp', '.gemini/projects.json'],
  setUp: ({ model, effort }) => ({
    env: {
      ...(model && { GEMINI_MODEL: model }),
      GEMINI_CLI_NO_RELAUNCH: '1',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    },
    homeFiles: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, plan: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        advanced: { ignoreLocalEnv: true },
        // Left alone it pays a second model to pick the first and to look for loops, and gives up
        // on a slow reply after 60 s.
        model: { name: 'pro', disableLoopDetection: true, requestTimeoutMs: 600_000 },
        modelConfigs: { customOverrides: effort ? [thinking(effort)] : [] },
        tools: { shell: { enableInteractiveShell: false } },
      }),
    },
  }),
};
