import { createHash } from 'node:crypto';
import type { Candidate, Letter } from '../api/views/letters.ts';

export * from '../api/views/letters.ts';

export const LETTER_SCHEMA = 'm1nd-mission-letter-v0';

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** A letter's id is the start of its line's digest. */
export function letterId(digest: string): string {
  return digest.slice(0, 12);
}

function orderedCandidate({ block_id, type, scope, evidence }: Candidate): Candidate {
  return {
    block_id,
    type,
    scope: { boundary_version: scope.boundary_version, contract_version: scope.contract_version },
    evidence: {
      command: evidence.command,
      cwd: evidence.cwd,
      exit_status: evidence.exit_status,
      started_at: evidence.started_at,
      ended_at: evidence.ended_at,
      artifact_hash: evidence.artifact_hash,
      stdout_excerpt: evidence.stdout_excerpt,
      evidence_refs: evidence.evidence_refs,
    },
  };
}

/** The line that is stored and hashed, whatever order the letter's members were given in. */
export function letterLine(agent: string, letter: Letter): string {
  const { verdict, gate, receipt_candidate: candidate, receipt } = letter;
  const mission: Letter = {
    schema: letter.schema,
    mission_id: letter.mission_id,
    mission_seq: letter.mission_seq,
    prev_letter_id: letter.prev_letter_id,
    block_id: letter.block_id,
    brain_ref: letter.brain_ref,
    seat: letter.seat,
    runner_id: letter.runner_id,
    capability: letter.capability,
    phase: letter.phase,
    verdict: verdict && { decision: verdict.decision, gist: verdict.gist },
    gate: gate && {
      command: gate.command,
      exit_status: gate.exit_status,
      artifact_hash: gate.artifact_hash,
    },
    receipt_candidate: candidate && orderedCandidate(candidate),
    receipt: receipt && { imported: receipt.imported, store_version: receipt.store_version },
    packet_ref: letter.packet_ref,
    tokens_total: letter.tokens_total,
    started_at: letter.started_at,
    updated_at: letter.updated_at,
    synthetic: letter.synthetic || undefined,
  };
  return JSON.stringify({ kind: 'mission', agent, ts: letter.updated_at, mission });
}
