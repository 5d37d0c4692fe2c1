import type { Preset } from './preset.ts';

export const cursor: Preset = {
  id: 'cursor',
  label: 'Cursor',
  argv: ['cursor-agent', 'acp'],
  apis: [],
  unproxiedKeyVariable: 'CURSOR_API_KEY',
  login: { file: '.config/cursor/auth.json' },
  signIn: 'Give a Cursor API key in Settings or as CURSOR_API_KEY, or run `cursor-agent login`.',
  efforts: [],
  skillsDir: '.cursor/skills',
  statePaths: ['.cursor/chats', '.cursor/acp-sessions'],
  helpers: /cursor-agent|language-?server/,
};
