// A session as the window and the command line show it.
import { LARGEST_BODY_BYTES } from '../../protocol/body.ts';
import type { SeatContext } from '../context.ts';
import { describeJob } from '../descriptions.ts';
import { missionOfResult, type Turn } from '../trades.ts';
import type { SessionView, TurnView } from '../views.ts';
import { expiryOf, isDelivered } from './situation.ts';

type ViewParts = Pick<SeatContext, 'store' | 'config' | 'trades' | 'sessions'>;

export function sessionOf(parts: ViewParts, offerId: string, all: Turn[]): SessionView | undefined {
  const session = parts.sessions.find(offerId);
  if (!session) return undefined;
  const turns = all.filter(isDelivered).length;
  if (session.ended) return { state: 'ended', turns, reason: session.ended };
  if (all.some(({ state }) => state === 'awarded')) return { state: 'running', turns };
  if (parts.sessions.countWaiting(offerId) > 0) return { state: 'waiting', turns };
  return { state: 'parked', turns, expiresAt: expiryOf(parts, session) };
}

function viewOf({ store }: ViewParts, turn: Turn, asked: { text?: string; at: number }): TurnView {
  const { id, number, state, reason, result } = turn;
  const sql = `SELECT price_sats AS paidSats, price_sats - mint_fee_sats - platform_fee_sats AS keptSats
    FROM wallet_credits WHERE offer_id = ?`;
  return {
    id,
    number,
    message: asked.text,
    askedAt: asked.at,
    state,
    reason,
    missionId: missionOfResult(turn),
    result,
    ...store.get<Pick<TurnView, 'paidSats' | 'keptSats'>>(sql, id),
    modelCostUsd: describeJob(store, id)?.modelCostUsd,
  };
}

/** The task and each follow-up, oldest first, with what became of it. */
export function turnViewsOf(
  parts: ViewParts,
  offerId: string,
  task: { text?: string; at: number },
): TurnView[] {
  const first = parts.trades.find(offerId);
  if (!first) return [];
  const later = parts.sessions.followUpsOf(offerId).flatMap((followUp): TurnView | [] => {
    const { id, turn: number, state, reason } = followUp;
    // One that was refused for its size can be as long as an event.
    const text = followUp.text?.slice(0, LARGEST_BODY_BYTES);
    const at = followUp.event.created_at * 1000;
    if (state !== 'taken') return { id, number, message: text, askedAt: at, state, reason };
    const turn = parts.trades.find(id);
    return turn ? viewOf(parts, turn, { text, at }) : [];
  });
  return [viewOf(parts, first, task), ...later];
}
