import type { AgentBilling } from './pricing-config.ts';

export type ApiKind = 'anthropic' | 'openai' | 'gemini';

/** It has an `argv` and runs in the sandbox, or a `url` and is reached through the proxy. */
export interface McpServerConfig {
  argv?: string[];
  env?: Record<string, string>;
  url?: string;
  /** The header that carries its secret. Absent means a bearer token. */
  header?: string;
  /** The operator's variable that holds the secret, if none is saved. */
  secret_env?: string;
}

export interface AgentConfig extends AgentBilling {
  /** Absent means the preset of the same name, or the one whose program `argv` runs. */
  preset?: string;
  argv?: string[];
  /** Absent means the agent's own maker. */
  provider?: string;
  model?: string;
  effort?: string;
  instructions?: string;
  skills_dir?: string;
  mcp_servers?: Record<string, McpServerConfig>;
  /** Where under its home the agent keeps its sessions. */
  state_paths?: string[];
}

/** A ready provider needs only what differs. */
export interface ProviderConfig {
  api?: ApiKind;
  base_url?: string;
  /** The operator's variable that holds the key, if none is saved. */
  key_env?: string;
}
