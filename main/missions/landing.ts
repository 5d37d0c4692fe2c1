// The operator's own decisions on a mission. Only the API's handlers may import this module.
import { KeyedQueue } from '../platform/keyed-queue.ts';
import { Problem, problemFrom, reasonOf } from '../platform/problem.ts';
import { identityIn } from '../git/operator-repo.ts';
import { count } from '../platform/text.ts';
import { missionsBefore } from './continuation.ts';
import { type Letter, letterLine, sha256 } from './letter.ts';
import { fileLetter, following, headOf, readChain } from './letter-store.ts';
import { refuseIf } from './letter-rules.ts';
import type { MissionParts } from './parts.ts';
import { checkEvidence } from './receipt-rules.ts';
import { addFacts, recordOf, termsOf } from './records.ts';
import { branchFor, defaultMessage, exportClean, gradedRefFor } from './result.ts';
import { standingOf } from './standing.ts';
import type { Landed, LandingPreview, LetterView } from '../api/views/missions.ts';

type LandingParts = Pick<
  MissionParts,
  'store' | 'home' | 'clock' | 'delivery' | 'describeTrade' | 'env'
>;

const OPERATOR = 'human-window';

// Shared, since each request has a Landing of its own.
const queue = new KeyedQueue();

class Landing {
  readonly #parts: LandingParts;

  constructor(parts: LandingParts) {
    this.#parts = parts;
  }

  preview(id: string): Promise<LandingPreview> {
    return queue.run(id, () => this.#preview(id));
  }

  async #preview(id: string): Promise<LandingPreview> {
    const { store } = this.#parts;
    const { isMerged, ...standing } = await standingOf(this.#parts, id);
    const head = headOf(store, id);
    const makesBranch = recordOf(store, id).kind === 'local' && !isMerged;
    const superseded = this.#superseded(id).length;
    const effects = [
      'Import the receipt and write the landed letter.',
      ...(makesBranch ? await this.#branchEffects(id) : []),
      ...(isMerged
        ? ['Change nothing in the repository: its branch already holds this work.']
        : []),
      ...(superseded > 0
        ? [`Archive ${count(superseded, 'earlier mission')} that this one goes on from.`]
        : []),
    ];
    const preview = {
      missionId: id,
      headLetterId: head.id,
      candidate: head.letter.receipt_candidate,
      effects,
      message: makesBranch ? defaultMessage(store, id) : undefined,
      ...standing,
    };
    try {
      this.#landable(id, head.id);
      return preview;
    } catch (error) {
      return { ...preview, refusal: reasonOf(error), remedy: undefined };
    }
  }

  async #branchEffects(id: string): Promise<string[]> {
    const { workspace } = termsOf(this.#parts.store, id, 'local');
    const author = await identityIn(workspace, this.#parts.env);
    return [
      `Make the branch ${branchFor(id)} in ${workspace}. Nothing is merged or checked out.`,
      author
        ? `Name ${author.name} <${author.email}> as the author of its commit.`
        : 'Name Boxseat as the author of its commit, since git has no user.name and user.email there.',
      `Keep the graded commit there as ${gradedRefFor(id)}.`,
    ];
  }

  land(id: string, headLetterId: string, message?: string): Promise<Landed> {
    return queue.run(id, () => this.#land(id, headLetterId, message));
  }

  /** The branch comes first: it can be made again, so a crash between the two steps loses nothing. */
  async #land(id: string, headLetterId: string, message: string | undefined): Promise<Landed> {
    this.#landable(id, headLetterId);
    const { refusal, isMerged } = await standingOf(this.#parts, id);
    if (refusal) throw problemFrom(refusal);
    const makesBranch = recordOf(this.#parts.store, id).kind === 'local' && !isMerged;
    const made = makesBranch ? await exportClean(this.#parts, id, { message }) : undefined;
    return this.#record(id, headLetterId, made?.branch);
  }

  /** Earlier results that still wait, and whose work this one holds. A paid turn stands alone. */
  #superseded(id: string) {
    return missionsBefore(this.#parts.store, id).filter(
      ({ kind, phase }) => kind === 'local' && phase === 'merge_wait',
    );
  }

  /** All of them or none. */
  landPaid(ids: string[]): Landed[] {
    const { store, describeTrade } = this.#parts;
    return store.transaction(() =>
      [...new Set(ids)].map((id) => {
        const { turnId } = recordOf(store, id);
        const isPaid = turnId && describeTrade?.(turnId)?.state === 'paid';
        refuseIf(!isPaid, 'not_paid', `${id} is not a paid market mission, so none was landed.`);
        return this.#record(id, headOf(store, id).id);
      }),
    );
  }

  archive(id: string, headLetterId: string): void {
    this.#append(this.#waitingHead(id, headLetterId), { phase: 'archived' });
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

  #landable(id: string, headLetterId: string) {
    const head = this.#waitingHead(id, headLetterId);
    const { damage } = readChain(this.#parts.store, id);
    if (damage) throw problemFrom(damage);
    const candidate = head.letter.receipt_candidate;
    if (!candidate) throw new Problem('incomplete_evidence', 'The letter offers no receipt.');
    checkEvidence(candidate, this.#parts.clock.now());
    return { head, candidate };
  }

  #record(id: string, headLetterId: string, branch?: string): Landed {
    const { store } = this.#parts;
    return store.transaction(() => {
      const { head, candidate } = this.#landable(id, headLetterId);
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
      for (const earlier of this.#superseded(id))
        this.#append(headOf(store, earlier.id), { phase: 'archived' });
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
