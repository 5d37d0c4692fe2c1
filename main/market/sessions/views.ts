// A session as the window and the command line show it.
import type { SeatContext } from '../context.ts';
import { describeJob } from '../descriptions.ts';
import type { Turn } from '../trades.ts';
import type { SessionView, TurnView } from '../views.ts';
import { expiryOf, isDelivered } from './situation.ts';

type ViewParts = Pick<SeatContext, 'store' | 'config' | 'trades' | 'sessions'>;

// A buyer can send any number that come to nothing.
const MOST_WITHOUT_TURN = 50;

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
  const { id, number, state, reason, missionId, result } = turn;
  const sql = `SELECT price_sats AS paidSats, price_sats - mint_fee_sats - platform_fee_sats AS keptSats
    FROM wallet_credits WHERE offer_id = ?`;
  return {
    id,
    number,
    message: asked.text,
    askedAt: asked.at,
    state,
    reason,
    missionId,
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
  const followUps = parts.sessions.followUpsOf(offerId);
  const shown = new Set(
    followUps.filter(({ state }) => state !== 'taken').slice(-MOST_WITHOUT_TURN),
  );
  const later = followUps.flatMap((followUp): TurnView | [] => {
    const { id, turn: number, text, state, reason } = followUp;
    const at = followUp.event.created_at * 1000;
    if (state !== 'taken')
      return shown.has(followUp) ? { id, number, message: text, askedAt: at, state, reason } : [];
    const turn = parts.trades.find(id);
    return turn ? viewOf(parts, turn, { text, at }) : [];
  });
  return [viewOf(parts, first, task), ...later];
}
