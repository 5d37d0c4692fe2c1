// The steps of a move. Each is one commit, and checks just before it that its move is still on.
// The archive gets its name only after this copy has retired, so an abort never leaves two seats.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, rmSync } from 'node:fs';
import { Problem, type Reason } from '../../platform/problem.ts';
import { BACKED_UP_AT } from '../../home/archive/last-backup.ts';
import type { Assembly } from '../assemble.ts';
import type { Keys } from '../../home/keys.ts';
import { RETIRED } from '../../market/timers.ts';
import { type ExportOptions, writeDraft } from './backup.ts';
import {
  type ArchiveTarget,
  draftOf,
  inodeOf,
  publish,
  requireAsApproved,
} from '../../home/archive/destination.ts';
import { MOVE, type MoveRecord } from '../../home/archive/move-record.ts';
import { workLeft } from './work-left.ts';

export type MovingNode = Pick<Assembly, 'home' | 'store' | 'clock' | 'seat' | 'wallet' | 'slots'>;

const SEALED: Reason = {
  code: 'retired',
  sentence: 'This seat is sealed for a move, so it neither claims nor spends.',
  fix: 'Finish the move, or abort it with "boxseat move --abort".',
};
const MOVED: Reason = {
  code: 'retired',
  sentence: 'This seat has moved to another computer, so this copy neither claims nor spends.',
  fix: 'Use the new copy. If the archive was lost, export this copy and import it into a new home.',
};
/** What the new copy must not be behind on. Offers that we did not claim are read again. */
const BINDING_TABLES = ['trades', 'wallet_proofs', 'wallet_transfers', 'wallet_counters'];

export function alreadyMoved(): Problem {
  return new Problem('already_moved', 'This seat has already moved, and this copy is retired.', {
    fix: MOVED.fix,
  });
}

/** Takes up the move that is under way, if there is one. Gives its id. */
export function beginMove(node: MovingNode, destination: ArchiveTarget): string {
  const earlier = node.store.fact<MoveRecord>(MOVE);
  if (earlier?.phase === 'retired') throw alreadyMoved();
  const begun = earlier ?? {
    id: randomUUID(),
    phase: 'draining' as const,
    holder: inodeOf(node.home.storeFile),
    destination,
  };
  requireSoleHolder(node, begun);
  if (earlier) rmSync(draftOf(earlier.destination, earlier.id), { force: true });
  const phase = begun.phase === 'draining' ? 'draining' : 'sealed';
  save(node, { ...begun, destination, phase, digests: undefined });
  node.seat.setHold('draining', true);
  return begun.id;
}

export function sealMove(node: MovingNode, id: string): void {
  const move = currentMove(node, id);
  if (move.phase !== 'draining') return;
  if (workLeft(node) > 0) throw outOfOrder(move.phase);
  save(node, { ...move, phase: 'sealed' }, SEALED);
}

export async function exportMove(
  node: MovingNode,
  keys: Keys,
  id: string,
  lock: Pick<ExportOptions, 'passphrase' | 'workFactor'>,
): Promise<void> {
  const { phase, destination } = currentMove(node, id);
  if (phase === 'draining' || phase === 'retired') throw outOfOrder(phase);
  const state = stateDigest(node);
  const draft = draftOf(destination, id);
  try {
    await writeDraft(node, keys, { ...lock, purpose: 'move', destination, id });
    const digests = { state, archive: await fileDigest(draft) };
    save(node, { ...currentMove(node, id), phase: 'exported', digests });
  } catch (error) {
    rmSync(draft, { force: true });
    // An abort takes the draft away, and is then the cause to report.
    currentMove(node, id);
    throw error;
  }
}

/** Refuses with `move_outdated` if the seat or the archive has changed since it was verified. */
export async function retire(node: MovingNode, id: string): Promise<void> {
  const draft = draftOf(currentMove(node, id).destination, id);
  const archive = existsSync(draft) && (await fileDigest(draft));
  const move = currentMove(node, id);
  if (move.phase !== 'retired') {
    if (move.phase !== 'exported') throw outOfOrder(move.phase);
    requireAsApproved(move.destination);
    if (move.digests?.archive !== archive || move.digests.state !== stateDigest(node)) {
      const sentence = 'The seat or its archive has changed since the archive was verified.';
      throw new Problem('move_outdated', sentence, { fix: 'Run the move again.' });
    }
    node.store.transaction(() => {
      save(node, { ...move, phase: 'retired' }, MOVED);
      node.store.setFact(BACKED_UP_AT, node.clock.now());
    });
  }
  if (archive) publish(move.destination, draft);
}

/** Does nothing where no move is under way. */
export function abortMove(node: MovingNode): void {
  const { store, seat, wallet } = node;
  const move = store.fact<MoveRecord>(MOVE);
  if (!move) return;
  if (move.phase === 'retired') throw alreadyMoved();
  rmSync(draftOf(move.destination, move.id), { force: true });
  store.transaction(() => {
    for (const name of [MOVE, RETIRED]) store.setFact(name, undefined);
    store.changed('seat');
  });
  seat.setHold('draining', false);
  seat.settingsChanged();
  wallet.wake();
}

export function currentMove(node: MovingNode, id: string): MoveRecord {
  const move = node.store.fact<MoveRecord>(MOVE);
  if (move?.id !== id) throw new Problem('move_aborted', 'The move was aborted.');
  if (move.phase !== 'retired') requireSoleHolder(node, move);
  return move;
}

function requireSoleHolder({ home, seat }: MovingNode, { holder }: MoveRecord): void {
  if (holder !== inodeOf(home.storeFile)) {
    throw new Problem('move_not_ours', 'This home is a copy of the one in which the move began.', {
      fix: 'Finish the move there. If that home is gone for good, abort the move here.',
    });
  }
  if (seat.status().earning.code === 'twin_seat') {
    throw new Problem('twin_seat', 'Another copy of this seat is live, so neither can be moved.', {
      fix: 'Stop the copy that you do not want.',
    });
  }
}

function outOfOrder(phase: string): Problem {
  return new Problem('move_out_of_order', `That step does not follow while the move is ${phase}.`);
}

function save({ store, seat }: MovingNode, move: MoveRecord, stops?: Reason): void {
  store.transaction(() => {
    store.setFact(MOVE, move);
    if (stops) store.setFact(RETIRED, stops);
    store.changed('seat');
    // It makes a running seat read the fact now.
    if (stops) store.afterCommit(() => seat.settingsChanged());
  });
}

function stateDigest({ home, store }: MovingNode): string {
  const hash = createHash('sha256');
  for (const table of BINDING_TABLES) {
    for (const row of store.all(`SELECT * FROM ${table} ORDER BY 1`)) {
      hash.update(JSON.stringify(row));
    }
  }
  for (const file of [home.configFile, home.runnersFile]) {
    if (existsSync(file)) hash.update(readFileSync(file));
  }
  return hash.digest('hex');
}

async function fileDigest(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
