import type { Cancel } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import type { AgentListing, Usage } from '../protocol/job.ts';
import type { Box } from '../sandbox/sandbox.ts';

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

export type TurnFailure =
  | 'stopped'
  | 'timeout'
  | 'limit'
  | 'signal'
  | 'launch_failed'
  | 'agent_crashed'
  | 'agent_error'
  | 'agent_refused'
  | 'signed_out'
  | 'quota'
  | 'token_cap';

export interface TurnRequest {
  box: Box;
  /** Turns with the same id share one token cap. */
  jobId: string;
  prompt: string;
  /** Epoch milliseconds. */
  deadline: number;
  signal: AbortSignal;
  onTranscript: (entry: TranscriptEntry) => void;
}

export interface Turn {
  failure?: Reason<TurnFailure>;
  lastMessage: string;
  usage: Usage;
}

export interface AgentPool {
  /** Probes every agent through the real sandbox; resolves when each has its first answer. */
  start(): Promise<void>;
  /** In order of preference. */
  statuses(): AgentStatus[];
  /** Which of `node`, `python` and `rust` resolve where jobs run. */
  capabilities(): string[];
  /** Starts the agent, runs one turn and ends its whole process tree. Never rejects. */
  runTurn(agentId: string, request: TurnRequest): Promise<Turn>;
  /** A job went badly. The agent stays listed unless the fresh probe that this starts fails. */
  suspect(agentId: string): void;
  probe(agentId: string): Promise<AgentStatus>;
  onChange(listener: () => void): Cancel;
  stop(): Promise<void>;
}
