import type { Store } from '../store/store.ts';
import type { ArchiveTarget } from './destination.ts';
import type { MovePhase } from '../../api/views/key.ts';

export type { MovePhase };

export const MOVE = 'move';

export interface MoveRecord {
  id: string;
  phase: MovePhase;
  destination: ArchiveTarget;
  /** The inode of the store that began it. A copy of the home has another. */
  holder: string;
  /** Of the seat's state as it was archived, and of the archive. */
  digests?: { state: string; archive: string };
}

export function moveState(store: Store): { phase: MovePhase; file: string } | undefined {
  const move = store.fact<MoveRecord>(MOVE);
  return move && { phase: move.phase, file: move.destination.file };
}
