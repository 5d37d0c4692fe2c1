import { ANTHROPIC } from '../model-apis.ts';
import type { Preset } from './preset.ts';

const CLAUDE_MODEL = /claude|^(default|best|opus|sonnet|haiku|fable)/;

/** It would ask another provider for Claude's small models, to read pages and run subagents. */
function everyRole(model: string) {
  const roles = ['HAIKU', 'SONNET', 'OPUS', 'FABLE'];
  return Object.fromEntries(roles.map((role) => [`ANTHROPIC_DEFAULT_${role}_MODEL`, model]));
}

export const claude: Preset = {
  id: 'claude',
  label: 'Claude Code',
  argv: ['claude-agent-acp'],
  adapter: { name: '@agentclientprotocol/claude-agent-acp', version: '0.101.0' },
  apis: [ANTHROPIC],
  login: {
    file: '.claude/.credentials.json',
    keyPath: ['claudeAiOauth', 'accessToken'],
    keyVariable: 'CLAUDE_CODE_OAUTH_TOKEN',
  },
  signIn:
    'Give an Anthropic API key, or a token from `claude setup-token`, in Settings or as ANTHROPIC_API_KEY.',
  efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  instructionsFile: '.claude/CLAUDE.md',
  skillsDir: '.claude/skills',
  statePaths: ['.claude/projects'],
  helpers: /claude(\.exe)? auth status/,
  setUp: ({ model, effort }) => ({
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_AGENT_PROGRESS_SUMMARIES: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // These promise the model a wake-up after its turn, which never comes.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      CLAUDE_CODE_DISABLE_MCP_TASK_BACKGROUND: '1',
      CLAUDE_CODE_DISABLE_CRON: '1',
      CLAUDE_CODE_DISABLE_WORKFLOWS: '1',
      ...(model && { ANTHROPIC_MODEL: model }),
      // Only Anthropic's own models can ask for a tool that the request left out.
      ...(model &&
        !CLAUDE_MODEL.test(model) && { ...everyRole(model), ENABLE_TOOL_SEARCH: 'false' }),
      ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: effort }),
    },
    // Have it ask us for permissions. Left alone it asks a second model, at the operator's cost.
    homeFiles: { '.claude/settings.json': '{"permissions":{"defaultMode":"default"}}' },
  }),
  sessionMeta: {
    claudeCode: {
      options: {
        // It would pay a model for a title and for suggestions.
        title: 'Job',
        promptSuggestions: false,
        // A worktree would put the work where no delivery looks.
        disallowedTools: ['ScheduleWakeup', 'Monitor', 'RemoteTrigger', 'EnterWorktree'],
      },
    },
  },
};
