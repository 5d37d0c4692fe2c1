import type { Cancel } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import type { Usage } from '../protocol/job.ts';
import type { Box } from '../sandbox/sandbox.ts';
import type { ProviderSources } from './providers.ts';
import type { AgentStatus, ModelList, TranscriptEntry } from '../api/views/agents.ts';

export type { AgentStatus, TranscriptEntry };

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
  | 'token_cap'
  | 'cost_cap'
  /** The model's API kept failing, or refused the request itself. Another turn would not help. */
  | 'model_error'
  /** It kept ending its turn with the work still open. */
  | 'unfinished';

export interface ConversationSpec {
  box: Box;
  /** Conversations with the same id share one cap. */
  jobId: string;
  /** A host folder of this mission's alone, where the conversation is saved. No job sees it. */
  stateDir?: string;
  /** The `stateDir` of an earlier mission, to go on from while this one's is empty. */
  continues?: string;
  /** Further variables for the agent and its commands. Its own settings win over these. */
  env?: Record<string, string>;
}

export interface Prompt {
  prompt: string;
  /** Sent instead if the agent may not remember the earlier turns, so it must stand alone. */
  recap?: string;
  /** Epoch milliseconds. */
  deadline: number;
  signal: AbortSignal;
  onTranscript: (entry: TranscriptEntry) => void;
}

/** One ACP session. No process of the agent's is left between turns, when its files are read. */
export interface Conversation {
  /** Without a `failure`, the work is really finished. Never rejects. */
  turn(prompt: Prompt): Promise<Turn>;
  /** Ends a turn that is under way. Call it before the box is closed. */
  close(): Promise<void>;
}

export interface Turn {
  failure?: Reason<TurnFailure>;
  lastMessage: string;
  /** The agent went on with a saved conversation. */
  resumed?: boolean;
  usage: Usage;
}

export interface AgentPool {
  /** Probes every agent through the real sandbox; resolves when each has its first answer. */
  start(): Promise<void>;
  /** In order of preference. */
  statuses(): AgentStatus[];
  /** Which of `node`, `python` and `rust` resolve where jobs run. */
  capabilities(): string[];
  openConversation(agentId: string, spec: ConversationSpec): Conversation;
  /** A job went badly. The agent stays listed unless the fresh probe that this starts fails. */
  suspect(agentId: string): void;
  probe(agentId: string): Promise<AgentStatus>;
  /** Probes after a change, which a probe that is under way may have missed. */
  retest(agentId: string): Promise<AgentStatus>;
  /** Where providers and their keys are looked up. */
  sources(): ProviderSources;
  models(choice: { agentId?: string; provider?: string }): Promise<ModelList>;
  onChange(listener: () => void): Cancel;
  stop(): Promise<void>;
}
