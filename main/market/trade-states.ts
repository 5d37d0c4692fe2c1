import type { TradeState } from './views.ts';

/**
 * Where a trade may go from each state. Events arrive in any order, so the table is built to end
 * in the same state whichever of two events comes first.
 */
const NEXT: Record<TradeState, readonly TradeState[]> = {
  claimed: ['awarded', 'released', 'lost'],
  // A buyer awards once and ignores our release, so a late award is still honoured.
  released: ['awarded', 'lost'],
  lost: ['awarded'],
  awarded: ['delivered', 'failed'],
  failed: [],
  delivered: ['held_in_review', 'accepted', 'rejected', 'paid'],
  held_in_review: ['delivered', 'accepted', 'rejected', 'paid'],
  accepted: ['rejected', 'paid'],
  rejected: ['paid'],
  paid: [],
};

export function canMove(from: TradeState, to: TradeState): boolean {
  return NEXT[from].includes(to);
}
