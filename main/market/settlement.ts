import type { Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { PaymentPayload } from '../protocol/job.ts';
import { sameMint } from '../protocol/mints.ts';
import type { Credit } from '../wallet/payment-inbox.ts';
import type { SeatContext } from './context.ts';
import { aboutTurn, type Turn } from './trades.ts';

export type SettlementParts = Pick<
  SeatContext,
  'store' | 'log' | 'wallet' | 'owesPlatformFee' | 'trades' | 'offers' | 'tell' | 'notify'
>;

/** Why a payment is not the one that this turn is owed. It is judged by the frozen terms. */
export function whyUnmatched(
  trade: Turn | undefined,
  payer: string,
  payload: PaymentPayload,
): Reason | undefined {
  if (!trade) return { code: 'unknown_job', sentence: 'It names no job of this seat.' };
  if (payer !== trade.buyer) {
    return { code: 'wrong_payer', sentence: "It does not come from the job's buyer." };
  }
  if (trade.deliveredAt === undefined) {
    return { code: 'not_delivered', sentence: 'It names a job that this seat has not delivered.' };
  }
  if (!trade.creq) return { code: 'free_job', sentence: 'It names a free job.' };
  if (!trade.mints.some((mint) => sameMint(mint, payload.mint))) {
    return { code: 'wrong_mint', sentence: 'It is from a mint that our claim did not list.' };
  }
  if (payload.unit !== 'sat') return { code: 'wrong_unit', sentence: 'It is not in sats.' };
  const total = payload.proofs.reduce((sum, { amount }) => sum + amount, 0);
  if (total !== trade.amount) {
    const sentence = `It holds ${count(total, 'sat')}, but the job's price is ${count(trade.amount, 'sat')}.`;
    return { code: 'wrong_amount', sentence };
  }
  return undefined;
}

/** Hands every payment to the wallet, matched or not: its sender cannot take it back. */
export function receivePayment(
  context: SettlementParts,
  sentAt: number,
  payer: string,
  payload: PaymentPayload,
): void {
  // V2.29: a later turn's payment names its follow-up. The wallet books each id apart.
  const turnId = payload.id ?? '';
  const trade = context.trades.find(turnId);
  const held = whyUnmatched(trade, payer, payload);
  const verdict = held
    ? { held, fromJobsBuyer: payer === trade?.buyer }
    : { offerId: turnId, owesPlatformFee: context.owesPlatformFee() };
  context.wallet.acceptPayment({ sentAt, payer, payload, verdict });
  if (held)
    context.store.afterCommit(() => context.log.warn(`A payment is held. ${held.sentence}`));
}

/** Runs inside the wallet's transaction, so the proofs and the paid trade are one commit. */
export function markPaid(
  context: SettlementParts,
  { offerId: turnId, faceSats }: Pick<Credit, 'offerId' | 'faceSats'>,
): void {
  const paid = { code: 'paid', sentence: `Paid ${count(faceSats, 'sat')}.` };
  const turn = context.trades.find(turnId);
  const offer = turn && context.offers.find(turn.offerId);
  if (!offer || !context.trades.move(turnId, 'paid', paid)) return;
  const reason = aboutTurn(turn.number, paid);
  context.tell(offer, reason);
  const { offerId, missionId } = turn;
  context.notify({ kind: 'payment', offerId, missionId, sentence: reason.sentence });
}
