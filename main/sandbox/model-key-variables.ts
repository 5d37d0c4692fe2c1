const MODEL_KEY_VARIABLES = [
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'OPENAI_API_KEY',
  'CODEX_API_KEY',
];

/** Blanks the model keys that `forward_env` would hand to a job. */
export function withoutModelKeys(forwarded: string[]): Record<string, string> {
  const keys = forwarded.filter((name) => MODEL_KEY_VARIABLES.includes(name));
  return Object.fromEntries(keys.map((name) => [name, '']));
}
