import { Problem } from '../platform/problem.ts';
import { LETTER_SCHEMA, type Letter, type Phase } from './letter.ts';

/** Where a chain stands: its newest letter's id, number and phase. */
export interface Head {
  id: string;
  seq: number;
  phase: Phase;
}

/** A repair turn leads from `gate` back to `executing`. Nothing follows a final phase. */
const NEXT_PHASES: Record<Phase, Phase[]> = {
  judging: ['judging', 'executing', 'failed'],
  executing: ['executing', 'gate', 'review', 'merge_wait', 'failed'],
  gate: ['executing', 'review', 'merge_wait', 'failed'],
  review: ['executing', 'merge_wait', 'failed'],
  merge_wait: ['landed', 'archived'],
  landed: [],
  failed: [],
  archived: [],
};

export const OPEN_PHASES: Phase[] = ['judging', 'executing', 'gate', 'review'];

const HOST_PATH = /^(?:[/~]|\\\\|[a-z]:[/\\])/i;

export function isHostPath(text: string): boolean {
  return HOST_PATH.test(text.trim());
}

export function isBlank(text: string | undefined): boolean {
  return !text?.trim();
}

export function refuseIf(broken: unknown, code: string, sentence: string): void {
  if (broken) throw new Problem(code, sentence);
}

/** `project` is the repository and block that the chain belongs to, once it has a first letter. */
export function checkLetter(
  letter: Letter,
  project?: Pick<Letter, 'brain_ref' | 'block_id'>,
): void {
  const { phase, gate, receipt, receipt_candidate: candidate } = letter;
  refuseIf(
    project && letter.brain_ref !== project.brain_ref,
    'brain_mismatch',
    'The letter names another project than its mission.',
  );
  refuseIf(
    project && !letter.synthetic && letter.block_id !== project.block_id,
    'unknown_block',
    'The letter names another block than its mission.',
  );
  refuseIf(
    letter.schema !== LETTER_SCHEMA,
    'schema_mismatch',
    `Its schema is not ${LETTER_SCHEMA}.`,
  );
  refuseIf(
    !/^msn_[0-9a-fA-F]{12}$/.test(letter.mission_id),
    'invalid_mission_id',
    'A mission id is msn_ and 12 hex digits.',
  );
  refuseIf(letter.mission_seq < 1, 'invalid_mission_seq', 'Letters are numbered from 1.');
  refuseIf(isHostPath(letter.brain_ref), 'host_path', 'brain_ref is a name, never a path.');
  refuseIf(
    phase === 'executing' && letter.verdict,
    'invalid_phase',
    'An executing letter has no verdict.',
  );
  refuseIf(phase === 'merge_wait' && !gate, 'invalid_phase', 'A merge_wait letter needs a gate.');
  refuseIf(
    phase === 'archived' && receipt?.imported,
    'invalid_phase',
    'An archived letter has no imported receipt.',
  );
  refuseIf(
    phase === 'merge_wait' && isBlank(gate?.command),
    'incomplete_evidence',
    'The gate names no command.',
  );
  refuseIf(
    phase === 'landed' && !(receipt?.imported && receipt.store_version >= 1),
    'landed_law',
    'A landed letter needs an imported receipt.',
  );
  refuseIf(gate && isBlank(gate.artifact_hash), 'incomplete_evidence', 'The gate has no hash.');
  refuseIf(
    candidate &&
      (isBlank(candidate.evidence.artifact_hash) || candidate.evidence.evidence_refs.length === 0),
    'incomplete_evidence',
    'The receipt candidate needs a hash and at least one reference.',
  );
  refuseIf(
    (phase === 'merge_wait' || phase === 'landed') && gate && gate.exit_status !== 0,
    'red_gate',
    `A gate that failed cannot lead to ${phase}.`,
  );
}

export function checkLink(letter: Letter, head: Head | undefined): void {
  const seq = (head?.seq ?? 0) + 1;
  refuseIf(
    letter.mission_seq !== seq || letter.prev_letter_id !== head?.id,
    'stale_head',
    head
      ? `The chain is broken: the next letter must be number ${seq} and follow ${head.id}.`
      : 'The chain is broken: a first letter is number 1 and follows none.',
  );
  refuseIf(
    !(head ? NEXT_PHASES[head.phase] : ['judging']).includes(letter.phase),
    'invalid_transition',
    head ? `${letter.phase} cannot follow ${head.phase}.` : 'A mission begins with judging.',
  );
}
