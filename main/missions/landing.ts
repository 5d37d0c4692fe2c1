// The operator's own decisions on a mission. Only the window's handler may import this module.
import { KeyedQueue } from '../platform/keyed-queue.ts';
import { Problem, problemFrom, reasonOf } from '../platform/problem.ts';
import { branchTip, resolveLocalRepo } from '../git/local-repo.ts';
import { MARKET_SCOPE, scopeOf } from './blocks.ts';
import { type Letter, letterLine, type Scope, sha256 } from './letter.ts';
import { fileLetter, following, headOf, readChain } from './letter-store.ts';
import { refuseIf } from './letter-rules.ts';
import type { MissionParts } from './parts.ts';
import { checkEvidence, checkScope } from './receipt-rules.ts';
import { addFacts, recordOf, termsOf } from './records.ts';
import { branchFor, exportClean, gradedRefFor } from './result.ts';
import { viewRunners } from './runners.ts';
import type { Landed, LandingPreview, LetterView } from './views.ts';

type LandingParts = Pick<MissionParts, 'store' | 'home' | 'clock' | 'delivery' | 'describeTrade'>;

const OPERATOR = 'human-window';

class Landing {
  readonly #parts: LandingParts;
  readonly #queue = new KeyedQueue();

  constructor(parts: LandingParts) {
    this.#parts = parts;
  }

  async preview(id: string): Promise<LandingPreview> {
    const { store } = this.#parts;
    const { kind } = recordOf(store, id);
    const presentScope = await this.#presentScope(id);
    const head = headOf(store, id);
    const effects = ['Import the receipt and write the landed letter.'];
    if (kind === 'local') {
      effects.push(
        `Make the branch ${branchFor(id)} in ${termsOf(store, id, kind).workspace}. Nothing is merged or checked out.`,
        `Keep the graded commit there as ${gradedRefFor(id)}.`,
      );
    }
    const candidate = head.letter.receipt_candidate;
    const preview = { missionId: id, headLetterId: head.id, candidate, presentScope, effects };
    try {
      this.#landable(id, head.id, presentScope);
      return preview;
    } catch (error) {
      return { ...preview, refusal: reasonOf(error) };
    }
  }

  land(id: string, headLetterId: string): Promise<Landed> {
    return this.#queue.run(id, () => this.#land(id, headLetterId));
  }

  /** The branch comes first: it can be made again, so a crash between the two steps loses nothing. */
  async #land(id: string, headLetterId: string): Promise<Landed> {
    if (recordOf(this.#parts.store, id).kind !== 'local') {
      return this.#record(id, headLetterId, MARKET_SCOPE);
    }
    const scope = await this.#presentScope(id);
    this.#landable(id, headLetterId, scope);
    const { branch } = await exportClean(this.#parts, id);
    return this.#record(id, headLetterId, scope, branch);
  }

  /** All of them or none. */
  landPaid(ids: string[]): Landed[] {
    const { store, describeTrade } = this.#parts;
    return store.transaction(() =>
      [...new Set(ids)].map((id) => {
        const { offerId } = recordOf(store, id);
        const isPaid = offerId && describeTrade?.(offerId)?.state === 'paid';
        refuseIf(!isPaid, 'not_paid', `${id} is not a paid market mission, so none was landed.`);
        return this.#record(id, headOf(store, id).id, MARKET_SCOPE);
      }),
    );
  }

  archive(id: string, headLetterId: string): void {
    this.#append(this.#waitingHead(id, headLetterId), { phase: 'archived' });
  }

  async #presentScope(id: string): Promise<Scope> {
    const { store, home } = this.#parts;
    const { kind, facts } = recordOf(store, id);
    if (kind !== 'local') return MARKET_SCOPE;
    const { workspace, runner } = termsOf(store, id, kind);
    const { runners, problem } = viewRunners(home);
    if (problem) throw problemFrom(problem);
    const gate = runners.find((pinned) => pinned.id === runner.id)?.gate_command ?? [];
    const findTip = async () =>
      facts.targetBranch
        ? branchTip(workspace, facts.targetBranch)
        : (await resolveLocalRepo(workspace)).head;
    // A repository or branch that is gone counts as moved, so that the mission can still be archived.
    const tip = (await findTip().catch(() => undefined)) ?? '';
    return scopeOf(store, {
      id: headOf(store, id).letter.block_id,
      repository: workspace,
      tip,
      gate,
    });
  }

  #waitingHead(id: string, headLetterId: string): LetterView {
    const { store } = this.#parts;
    const { kind, phase } = recordOf(store, id);
    const head = headOf(store, id);
    refuseIf(kind === 'imported', 'foreign_letter', 'An imported mission is only a record.');
    refuseIf(
      head.id !== headLetterId,
      'stale_head',
      `The mission has moved on: it is now ${phase}.`,
    );
    refuseIf(
      phase !== 'merge_wait',
      'invalid_transition',
      `The mission is ${phase}, not merge_wait.`,
    );
    return head;
  }

  #landable(id: string, headLetterId: string, present: Scope) {
    const head = this.#waitingHead(id, headLetterId);
    const { damage } = readChain(this.#parts.store, id);
    if (damage) throw problemFrom(damage);
    const candidate = head.letter.receipt_candidate;
    if (!candidate) throw new Problem('incomplete_evidence', 'The letter offers no receipt.');
    checkScope(candidate.scope, present);
    checkEvidence(candidate, this.#parts.clock.now());
    return { head, candidate };
  }

  #record(id: string, headLetterId: string, present: Scope, branch?: string): Landed {
    const { store } = this.#parts;
    return store.transaction(() => {
      const { head, candidate } = this.#landable(id, headLetterId, present);
      const { block_id, type, scope, evidence } = candidate;
      const { facts, offerId } = recordOf(store, id);
      const receipt = {
        type,
        emitter: { kind: 'verb', id: OPERATOR },
        scope: {
          block_id,
          ...scope,
          resolution_hash: `sha256:${sha256(offerId ?? facts.base ?? '')}`,
        },
        evidence,
        validity: { expires_on: null, stales_on: ['boundary_change', 'contract_change'] },
      };
      const inserted = store.get<{ store_version: number }>(
        'INSERT INTO mission_receipts (mission_id, receipt) VALUES (?, ?) RETURNING store_version',
        id,
        JSON.stringify(receipt),
      );
      const storeVersion = Number(inserted?.store_version);
      addFacts(store, id, { landedBranch: branch });
      this.#append(head, {
        phase: 'landed',
        receipt: { imported: true, store_version: storeVersion },
      });
      return { missionId: id, storeVersion, branch };
    });
  }

  #append(head: LetterView, words: Pick<Letter, 'phase' | 'receipt'>): void {
    const { store, clock } = this.#parts;
    const letter = { ...following(head, clock.now()), gate: head.letter.gate, ...words };
    fileLetter(store, letter, letterLine(OPERATOR, letter));
  }
}

export function createLanding(parts: LandingParts) {
  return new Landing(parts);
}
