import type { Reason } from '../../platform/problem.ts';
import type { AgentListing } from '../../protocol/job.ts';

export interface AgentStatus extends AgentListing {
  /** The preset's name, or `custom` for a bare `agent_command`. */
  id: string;
  state: 'probing' | 'healthy' | 'withdrawn';
  /** Why it is withdrawn, with the agent's own words. */
  reason?: Reason;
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
  /** Where its program is, if it was found. */
  program?: string;
  /** The pinned package that `installAdapter` would install. */
  installable?: string;
  keyVariable?: string;
  keyInEnvironment: boolean;
  signIn: string;
}
