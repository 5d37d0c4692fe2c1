/** A model API that the credential proxy can stand in front of. */
export interface Provider {
  baseUrlVariable: string;
  defaultBaseUrl: string;
  /** By preference, each with the header that carries it. */
  keyVariables: Record<string, 'x-api-key' | 'authorization'>;
  /** Where a key goes when nothing says which kind it is. */
  usualKeyVariable: string;
  /** The only paths that a job may call. The first group is appended to the base URL. */
  inferencePath: RegExp;
}

export const ANTHROPIC: Provider = {
  baseUrlVariable: 'ANTHROPIC_BASE_URL',
  defaultBaseUrl: 'https://api.anthropic.com',
  keyVariables: {
    ANTHROPIC_AUTH_TOKEN: 'authorization',
    ANTHROPIC_API_KEY: 'x-api-key',
    CLAUDE_CODE_OAUTH_TOKEN: 'authorization',
  },
  usualKeyVariable: 'ANTHROPIC_API_KEY',
  inferencePath: /^(\/v1\/messages(?:\/count_tokens)?(?:\?beta=true)?)$/,
};

export const OPENAI: Provider = {
  baseUrlVariable: 'OPENAI_BASE_URL',
  defaultBaseUrl: 'https://api.openai.com/v1',
  keyVariables: { OPENAI_API_KEY: 'authorization', CODEX_API_KEY: 'authorization' },
  usualKeyVariable: 'OPENAI_API_KEY',
  inferencePath: /^(?:\/v1)?(\/responses(?:\/compact)?|\/chat\/completions)$/,
};

export const PROVIDERS = [ANTHROPIC, OPENAI];
