// The part of the wallet that the seat's settlement uses.
import type { Cancel } from '../common/clock.ts';
import type { Reason } from '../common/problem.ts';
import type { PaymentPayload } from '../protocol/job.ts';

export interface IncomingPayment {
  /** The gift wrap's id. The same proofs may arrive again in another wrap. */
  wrapId: string;
  payer: string;
  payload: PaymentPayload;
  /** The seat's verdict. A held payment is kept and shown, and redeemed only by hand. */
  verdict: { offerId: string; owesPlatformFee: boolean } | { held: Reason };
}

export interface Credit {
  offerId: string;
  mint: string;
  faceSats: number;
  mintFeeSats: number;
}

export interface PaymentInbox {
  /**
   * Records the payment inside the caller's transaction, and redeems it after the commit, for as
   * long as it takes. A job is credited once: a further payment for it is held.
   */
  acceptPayment(payment: IncomingPayment): void;
  /** Called inside the transaction that stores the new proofs. */
  onCredit(listener: (credit: Credit) => void): Cancel;
}
