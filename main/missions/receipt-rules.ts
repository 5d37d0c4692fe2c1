import type { Candidate } from './letter.ts';
import { isBlank, isHostPath, refuseIf } from './letter-rules.ts';

export const LONGEST_GATE_MS = 24 * 3_600_000;

/** What an import asks of a candidate. The engine asks the same before it offers one. */
export function checkEvidence({ type, evidence }: Candidate, now: number): void {
  const { command, cwd, exit_status, started_at, ended_at } = evidence;
  refuseIf(
    isBlank(evidence.artifact_hash) || evidence.evidence_refs.length === 0,
    'incomplete_evidence',
    'The evidence needs a hash and at least one reference.',
  );
  refuseIf(
    cwd !== undefined && (isHostPath(cwd) || cwd.split(/[/\\]/).includes('..')),
    'host_path',
    'The evidence must name a folder inside the repository.',
  );
  refuseIf(
    type === 'test' && [command, cwd, exit_status, started_at, ended_at].includes(undefined),
    'incomplete_evidence',
    'Test evidence needs its command, folder, exit status, start and end.',
  );
  if (started_at === undefined || ended_at === undefined) return;
  const end = Date.parse(ended_at);
  const duration = end - Date.parse(started_at);
  refuseIf(
    !(duration > 0 && duration <= LONGEST_GATE_MS && end <= now),
    'invalid_window',
    'The gate must end after it starts, within 24 hours, and not in the future.',
  );
}
