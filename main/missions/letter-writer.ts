// The engine's only way to write a letter.
import { randomBytes } from 'node:crypto';
import type { Clock } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import type { Redact } from '../platform/redact.ts';
import { oneLine } from '../platform/text.ts';
import type { Store } from '../home/store/store.ts';
import { type Candidate, type Letter, LETTER_SCHEMA, letterLine, type Scope } from './letter.ts';
import { fileLetter, following, headOf } from './letter-store.ts';
import type { MissionParts } from './parts.ts';
import { checkEvidence } from './receipt-rules.ts';
import { addFacts, type Facts, type GateRun, recordOf, termsOf } from './records.ts';
import { createScrub, type Scrub, scrubbed } from './scrub.ts';
import { totalTokens } from './usage.ts';

/** All that the engine can say. It has no way to name a receipt, `landed` or `archived`. */
export type Step =
  | { phase: 'executing' | 'gate' }
  | { phase: 'merge_wait'; gate: GateRun; scope: Scope }
  | { phase: 'failed'; reason: Reason; gate?: GateRun };

export type Opening = Pick<Letter, 'block_id' | 'brain_ref' | 'runner_id' | 'packet_ref'>;

export function newMissionId(): string {
  return `msn_${randomBytes(6).toString('hex')}`;
}

const WITHHELD = 'withheld: private job';
const EMPTY_DIFF = { decision: 'CHANGE', gist: 'empty_diff: The agent changed nothing.' } as const;

export class LetterWriter {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #redact: Redact;
  readonly #missionId: string;
  readonly scrub: Scrub;

  constructor({ store, clock, home, redact }: MissionParts, missionId: string) {
    this.#store = store;
    this.#clock = clock;
    this.#redact = redact;
    this.#missionId = missionId;
    const isLocal = recordOf(store, missionId).kind === 'local';
    const workspace = isLocal ? termsOf(store, missionId, 'local').workspace : '';
    this.scrub = createScrub(redact, [home.dir, workspace]);
  }

  open(opening: Opening): void {
    const now = new Date(this.#clock.now()).toISOString();
    this.#file({
      ...scrubbed(opening, this.scrub),
      schema: LETTER_SCHEMA,
      mission_id: this.#missionId,
      mission_seq: 1,
      seat: 'hand',
      capability: 'build-runner',
      phase: 'judging',
      tokens_total: 0,
      started_at: now,
      updated_at: now,
    });
  }

  /** Records the step and what was learnt on the way to it, in one transaction. */
  tell(step: Step, learnt: Partial<Facts> = {}): void {
    const [store, id, now] = [this.#store, this.#missionId, this.#clock.now()];
    store.transaction(() => {
      const ended = step.phase === 'merge_wait' || step.phase === 'failed';
      const reason = step.phase === 'failed' ? scrubbed(step.reason, this.#redact) : undefined;
      addFacts(store, id, { ...learnt, ...(ended && { endedAt: now, reason }) });
      if (ended) store.run('UPDATE missions SET disk_bytes = 0 WHERE id = ?', id);
      const { facts } = recordOf(store, id);
      const next = following(headOf(store, id), now);
      const said = scrubbed(this.#wordsFor(step, facts, next.block_id), this.scrub);
      this.#file({ ...next, ...said, phase: step.phase, tokens_total: totalTokens(facts.usage) });
    });
  }

  #wordsFor(step: Step, facts: Facts, blockId: string) {
    if (step.phase === 'failed') {
      const { code, sentence } = step.reason;
      // Scrubbed before it is cut, so that no half of a secret is left.
      const detail = facts.confidential ? WITHHELD : oneLine(this.scrub(sentence), 500);
      const verdict = { decision: 'REJECT', gist: `${code}: ${detail}` } as const;
      return { verdict, gate: step.gate && gateOf(step.gate, facts) };
    }
    if (step.phase !== 'merge_wait') return {};
    const candidate = this.#candidateOf(step.gate, step.scope, facts, blockId);
    checkEvidence(candidate, Math.max(this.#clock.now(), step.gate.endedAt));
    const verdict = facts.unchanged ? EMPTY_DIFF : undefined;
    return { verdict, gate: gateOf(step.gate, facts), receipt_candidate: candidate };
  }

  #candidateOf(gate: GateRun, scope: Scope, facts: Facts, blockId: string): Candidate {
    const { base, commit, confidential } = facts;
    const evidence = {
      ...gateOf(gate, facts),
      cwd: '.',
      started_at: new Date(gate.startedAt).toISOString(),
      ended_at: new Date(gate.endedAt).toISOString(),
      stdout_excerpt: (!confidential && gate.excerpt) || undefined,
      evidence_refs: [
        `gate://${this.#missionId}`,
        ...(base && !confidential ? [`base:${base}`] : []),
        ...(commit ? [`result:${commit}`] : []),
      ],
    };
    return { block_id: blockId, type: gate.type, scope, evidence };
  }

  #file(letter: Letter): void {
    fileLetter(this.#store, letter, letterLine(`runnerd:${letter.runner_id}`, letter));
  }
}

function gateOf({ type, command, exitStatus, artifactHash }: GateRun, { confidential }: Facts) {
  return {
    command: confidential && type === 'test' ? `declared checks (${WITHHELD})` : command,
    exit_status: exitStatus,
    artifact_hash: artifactHash,
  };
}
