// The one job model. Outside protocol/, code reads these fields and never a tag.
import type { Draft, NostrEvent, Signer } from './events.ts';

export type Lane = 'v1' | 'v2-public' | 'v2-private-targeted' | 'v2-private-open';

export function isPrivate(lane: Lane): boolean {
  return lane === 'v2-private-targeted' || lane === 'v2-private-open';
}

/** What an offer's own tags say. Plain JSON, so that it can be stored. */
export interface Offer {
  id: string;
  event: NostrEvent;
  lane: Lane;
  buyer: string;
  /** The seller it is addressed to. Absent in the open pool. */
  target?: string;
  /** The random `job` tag of wire v2. */
  jobTag?: string;
  amount: number;
  free: boolean;
  /** Unix seconds. */
  deadline: number;
  output: string;
  acceptsInline: boolean;
  isContribution: boolean;
  checksEnv?: string;
  /** Where the buyer says the delivery must go. */
  binding?: { repo: string; branch: string };
  /** Names the wrapped task of a private targeted offer. */
  content?: ContentRef;
  /** The size of that task's envelope, once it has arrived. */
  envelopeBytes?: number;
  /** The envelope itself, which a review needs. Format 1 did not keep it. */
  envelope?: string;
  /** Absent until a private targeted offer has met its wrap. */
  brief?: Brief;
}

/** How a signed event names the envelope that goes with it (V2.10). */
export interface ContentRef {
  id: string;
  commitment: string;
}

/** One side of a trade. A private job needs both settings, which never come from an event. */
export interface Party {
  signer: Signer;
  servicePubkey?: string;
  gitBase?: string;
}

/** The work itself. On a private job all of it is confidential. */
export interface Brief {
  task: string;
  requestedOutput: string;
  wants: { agent?: string; family?: string; model?: string; capabilities: string[] };
  contribution?: Contribution;
  inputs: InputFile[];
}

export type Job = Offer & { brief: Brief };

export interface Contribution {
  owner: string;
  cloneUrl: string;
  baseBranch: string;
  baseOid: string;
}

export interface InputFile {
  commit: string;
  path: string;
  sizeBytes: number;
  sha256: string;
}

/** An agent as a claim or a heartbeat describes it. */
export interface AgentListing {
  /** Absent for a bare `agent_command`, which advertises no name. */
  name?: string;
  family?: string;
  model?: string;
}

/** The seller's own word on what a job used. */
export interface Usage {
  wallTimeMs: number;
  model?: string;
  inputTokens?: number;
  outputTokens?: number;
  reasoningTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  costUsd?: number;
}

export type Delivery =
  { kind: 'git'; repo: string; branch: string; commit: string } | { kind: 'inline'; text: string };

export type FeedbackStatus = 'progress' | 'claim_released' | 'refusal' | 'error';

export type FeedbackCode =
  | 'below_rate'
  | 'unsupported_version'
  | 'mint_incompatible'
  | 'at_capacity'
  | 'execution_failed'
  | 'delivery_failed'
  | 'no_sentinel'
  | 'turn_too_large'
  | 'session_expired';

/** How a session's turn ended, if its work is not simply done (V2.28). */
export type TurnStatus = 'needs_input' | 'out_of_time';

/** An event to publish, with the envelope that must be wrapped to each recipient first. */
export interface Outgoing {
  draft: Draft;
  envelope?: {
    text: string;
    recipients: string[];
    /** The signed event itself is what is wrapped, and it is never published (V2.33). */
    holdsEvent?: true;
  };
}

/** A rule that someone's event breaks. The sentence never quotes private content. */
export interface Violation {
  /** As the drift table names it: `2.1`, `V2.3`. */
  clause: string;
  code: string;
  sentence: string;
}

export type Parsed<T> = { ok: true; value: T } | { ok: false; violation: Violation };

/** A NUT-18 payment payload. `id` should be an offer's id, or a follow-up's. */
export interface PaymentPayload {
  id?: string;
  mint: string;
  unit: string;
  proofs: {
    amount: number;
    id: string;
    secret: string;
    C: string;
    dleq?: { e: string; s: string; r?: string };
  }[];
}
