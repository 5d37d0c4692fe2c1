// What the window and the CLI see of the wallet: plain JSON, times in milliseconds.
import type { Reason } from '../../platform/problem.ts';

export interface MintBalance {
  url: string;
  sats: number;
  /** False for a mint that holds money but is not in config.toml. */
  configured: boolean;
  /** On keysets that have expired. The mint no longer honours it, so it is not part of `sats`. */
  expiredSats?: number;
  /** Why nothing is spent at this mint. */
  halted?: Reason;
}

export interface Balance {
  /** What can be spent now. */
  totalSats: number;
  mints: MintBalance[];
  /** On its way in, and not part of the total yet. */
  incomingSats: number;
  /** Tied up in a send or a withdrawal whose outcome is not known yet. */
  outgoingSats: number;
  /** The face value of payments that wait to be redeemed by hand. */
  heldSats: number;
  /** Platform fee that is booked and not yet paid. It is still part of the total. */
  feeOwedSats: number;
  /** The part of it that came with a backup, and may have been paid since. It waits for the operator. */
  feeInDoubtSats?: number;
  /** Set when a mint's books did not add up. Nothing is spent there until a restore succeeds. */
  halted?: Reason;
  /** Why the last try to pay the platform fee, or to sweep, failed. Both are retried. */
  feeTrouble?: Reason;
  sweepTrouble?: Reason;
}

export type TransferKind =
  | 'payment'
  | 'receive'
  | 'restore'
  | 'send'
  | 'withdrawal'
  | 'sweep'
  | 'fee'
  /** Many small proofs, or ones about to expire, swapped for a few new ones. */
  | 'merge'
  /** Another wallet with the same key spent them. */
  | 'spent_elsewhere';

/** One movement of money. */
export interface Transfer {
  id: number;
  kind: TransferKind;
  /** Only a sent token can be `unclaimed` or `taken_back`. */
  state: 'pending' | 'done' | 'failed' | 'unclaimed' | 'taken_back';
  mint: string;
  /** The face value. */
  sats: number;
  /** Mint and Lightning fees, known once it is over. */
  feeSats: number;
  at: number;
  offerId?: string;
  job?: JobDescription;
  /** The Lightning address or invoice that was paid. */
  destination?: string;
  /** Why it failed, or why it is still pending. */
  reason?: Reason;
}

export interface JobPayment extends Transfer {
  /** It has not failed for good, but waits under the held payments. */
  held: boolean;
}

export interface HeldPayment {
  id: number;
  payer: string;
  /** A stranger's text. */
  mint: string;
  /** False means that redeeming contacts a server that the payer chose. */
  mintConfigured: boolean;
  /** As the payer says; only redeeming proves it. */
  sats: number;
  unit: string;
  offerId?: string;
  job?: JobDescription;
  at: number;
  reason: Reason;
}

export interface JobDescription {
  buyer: string;
  /** A stranger's text, as the title is. */
  buyerName?: string;
  title: string;
  modelCostUsd?: number;
  /** From a session's second turn on. Its payment names the follow-up, and not this offer. */
  turn?: number;
  offerId?: string;
}

export interface LedgerRow extends Partial<JobDescription> {
  /** Pass the last row's as `before` to get the next page. */
  id: number;
  offerId: string;
  at: number;
  mint: string;
  priceSats: number;
  mintFeeSats: number;
  platformFeeSats: number;
  /** The price less both fees. The model's cost is in dollars and is not subtracted. */
  keptSats: number;
}

export interface DayEarnings {
  /** The local date, as `2031-05-17`. */
  day: string;
  jobs: number;
  priceSats: number;
  keptSats: number;
}

export interface WithdrawalQuote {
  /** Pass it to `withdraw`. */
  id: string;
  mint: string;
  destination: string;
  /** What the receiver gets. */
  sats: number;
  /** The most that Lightning and the mint can take on top. What they do not use comes back. */
  maxFeeSats: number;
  expiresAt: number;
  /** What the operator should know first: a limit that cut the amount, or a fee that is owed. */
  notice?: string;
}

export interface RestoreProgress {
  mint: string;
  secretsChecked: number;
}

export interface RestoreResult {
  mint: string;
  /** What the wallet did not know of before. */
  foundSats: number;
  /** Set when this mint's restore failed; its balance may be incomplete. */
  error?: Reason;
}

export interface MintReport {
  url: string;
  name?: string;
  inputFeePpk: number;
  canWithdraw: boolean;
  provesSignatures: boolean;
}

export interface Page {
  /** An `id` from the page before. */
  before?: number;
  limit?: number;
}

export interface SendRequest {
  sats: number;
  /** Absent means the mint that holds the most. */
  mint?: string;
  /** Without it, a send that would leave too little for the platform fee is refused. */
  spendOwedFee?: boolean;
}

export interface WithdrawalRequest extends Partial<Pick<SendRequest, 'sats' | 'mint'>> {
  /** An invoice, a Lightning address or an LNURL. An address with no `sats` gets everything. */
  to: string;
}

export interface RestoreRequest {
  /** Absent means every mint. */
  mint?: string;
  onProgress?: (progress: RestoreProgress) => void;
}
