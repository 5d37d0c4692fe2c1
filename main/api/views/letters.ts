// The `m1nd-mission-letter-v0` format. Members are listed in the order in which they are written.

export const PHASES = [
  'judging',
  'executing',
  'gate',
  'review',
  'merge_wait',
  'landed',
  'failed',
  'archived',
] as const;

export type Phase = (typeof PHASES)[number];

export const CAPABILITIES = [
  'build-runner',
  'naming-runner',
  'loop-runner',
  'hand-runner',
  'review-runner',
] as const;

export const RECEIPT_TYPES = [
  'test',
  'structural',
  'runtime',
  'review',
  'handoff',
  'spec',
] as const;

export interface Scope {
  boundary_version: number;
  contract_version: number;
}

export interface Evidence {
  command?: string;
  cwd?: string;
  exit_status?: number;
  started_at?: string;
  ended_at?: string;
  artifact_hash: string;
  stdout_excerpt?: string;
  evidence_refs: string[];
}

export interface Candidate {
  block_id: string;
  type: (typeof RECEIPT_TYPES)[number];
  scope: Scope;
  evidence: Evidence;
}

export interface Letter {
  schema: string;
  mission_id: string;
  mission_seq: number;
  prev_letter_id?: string;
  block_id: string;
  brain_ref: string;
  seat: 'oracle' | 'hand';
  runner_id?: string;
  capability: (typeof CAPABILITIES)[number];
  phase: Phase;
  verdict?: { decision: 'APPROVE' | 'CHANGE' | 'REJECT'; gist: string };
  gate?: { command: string; exit_status: number; artifact_hash: string };
  receipt_candidate?: Candidate;
  receipt?: { imported: boolean; store_version: number };
  packet_ref?: string;
  tokens_total: number;
  started_at: string;
  updated_at: string;
  synthetic?: boolean;
}
