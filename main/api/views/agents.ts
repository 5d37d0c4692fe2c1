import type { Reason } from '../../platform/problem.ts';
import type { AgentListing } from '../../protocol/job.ts';
import type { AgentConfig, ApiKind } from './agent-config.ts';

export interface AgentStatus extends AgentListing {
  /** The preset's name, or `custom` for a bare `agent_command`. */
  id: string;
  /** `probing` until its first probe has ended, which may not have begun. */
  state: 'probing' | 'healthy' | 'withdrawn';
  /** A probe is running now. */
  testing?: boolean;
  /** Why it is withdrawn, with the agent's own words. */
  reason?: Reason;
  /** The end of what it printed in the probe that failed. */
  output?: string;
  /** Set when the job can read the agent's login, because it cannot be proxied. */
  credentialWarning?: Reason;
}

/** Entries with the same `callId` update one tool call; neighbouring texts of one kind join. */
export type TranscriptEntry =
  | { kind: 'prompt' | 'message' | 'thought' | 'stderr' | 'note'; text: string }
  | { kind: 'tool'; callId: string; title?: string; status?: string; detail?: string };

export interface FoundAgent {
  id: string;
  label: string;
  preset?: string;
  /** Where its program is, if it was found. */
  program?: string;
  /** The pinned package that `installAgent` would install. */
  installable?: string;
  keyVariable?: string;
  keyInEnvironment: boolean;
  /** A key is saved for the agent itself, and not for a provider. */
  hasKey: boolean;
  signIn: string;
  /** The providers that it can be given. */
  providers: string[];
  /** The provider that it uses when none is chosen. */
  maker?: string;
  efforts: string[];
  settings: AgentConfig;
  /** The MCP servers for which a secret is saved. */
  mcpSecrets: string[];
}

export interface ProviderView {
  id: string;
  label: string;
  /** Boxseat knows it without any setting. */
  ready: boolean;
  /** Absent, like the address, when `problem` says what is wrong with its settings. */
  api?: ApiKind;
  baseUrl?: string;
  /** `saved`, or the variable that holds its key. */
  keySource?: string;
  problem?: Reason;
}

export interface ModelList {
  models: string[];
  /** Why the provider gave no list. */
  problem?: Reason;
}
