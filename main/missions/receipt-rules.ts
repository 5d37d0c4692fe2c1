import type { Candidate, Scope } from './letter.ts';
import { isBlank, isHostPath, refuseIf } from './letter-rules.ts';
import { Problem } from '../platform/problem.ts';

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

export function checkScope(earned: Scope, present: Scope): void {
  const fix = 'Retry the mission, so that the gate runs on the repository as it is now.';
  if (earned.boundary_version !== present.boundary_version) {
    throw new Problem('stale_scope', 'The target branch has moved since this ran.', { fix });
  }
  if (earned.contract_version !== present.contract_version) {
    throw new Problem('stale_scope', 'The gate has changed since this ran.', { fix });
  }
}
