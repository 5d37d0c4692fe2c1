// The part of the wallet that the seat's settlement uses.
import type { Cancel } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import type { PaymentPayload } from '../protocol/job.ts';

export interface IncomingPayment {
  /** The gift wrap's date, in Unix seconds. The same proofs may arrive again in another wrap. */
  sentAt: number;
  payer: string;
  payload: PaymentPayload;
  /** The seat's verdict. A held payment is kept and shown, and redeemed only by hand. */
  verdict:
    { offerId: string; owesPlatformFee: boolean } | { held: Reason; fromJobsBuyer?: boolean };
}

/** A delivered job, as far as its payment is concerned. */
export interface JobTerms {
  buyer: string;
  priceSats: number;
  owesPlatformFee: boolean;
}

/** A job that is now paid in full. */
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
  /**
   * The date of the oldest payment that was left on the relay for want of room, once there is room.
   * It is given once: the caller records, in the same transaction, that it will read from there.
   */
  takeDateToReadAgain(): number | undefined;
  /** Whether this store came from another copy so lately that the copy may have done its jobs. */
  isNewlyImported(): boolean;
  /** Part of the transaction that records a delivery by this copy of the seat. */
  jobDelivered(offerId: string): void;
  /** Called inside the transaction that stores the new proofs. */
  onCredit(listener: (credit: Credit) => void): Cancel;
}
