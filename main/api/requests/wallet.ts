import * as z from 'zod/mini';
import { id, nothing, pageSize, takes, text, url, whole, WITH_PASSPHRASE } from '../request.ts';
import type { Debtor } from '../views/market.ts';
import type {
  Balance,
  DayEarnings,
  HeldPayment,
  JobPayment,
  LedgerRow,
  RestoreResult,
  Transfer,
  WithdrawalQuote,
} from '../views/wallet.ts';

const page = z.strictObject({ before: z.optional(whole), limit: whole });
// The wallet has the better words for an amount of nothing.
const sats = whole;
const mint = z.optional(url);
const withdrawal = z.strictObject({ to: text(20_000), sats: z.optional(sats), mint });
const token = z.strictObject({ token: text(5_000_000), trustMint: z.boolean() });

export const walletRequests = {
  balance: takes(nothing).gives<Balance>(),
  ledger: takes(page).gives<LedgerRow[]>(),
  ledgerCsv: takes(nothing).gives<string>(),
  transfers: takes(page).gives<Transfer[]>(),
  transfer: takes(whole).gives<Transfer>(),
  heldPayments: takes(page).gives<HeldPayment[]>(),
  /** For this many days. */
  earnings: takes(pageSize).gives<DayEarnings[]>(),
  debtors: takes(nothing).gives<Debtor[]>(),
  /** All that has arrived for this offer's job. */
  jobPayments: takes(id).gives<JobPayment[]>(),
  writeOff: takes(id).gives(),
  /** True if the fee that came with a backup has been paid since. */
  settleFeeInDoubt: takes(z.boolean(), WITH_PASSPHRASE).gives(),

  /** One try at each pending transfer. */
  settleTransfers: takes(nothing).gives(),
  quoteWithdrawal: takes(withdrawal).gives<WithdrawalQuote>(),
  withdraw: takes(id, WITH_PASSPHRASE).gives<Transfer>(),
  sendToken: takes(
    z.strictObject({ sats, mint, spendOwedFee: z.optional(z.boolean()) }),
    WITH_PASSPHRASE,
  ).gives<{
    transfer: Transfer;
    token?: string;
  }>(),
  sentToken: takes(whole, WITH_PASSPHRASE).gives<string>(),
  takeBack: takes(whole).gives<Transfer>(),
  receiveToken: takes(token).gives<Transfer>(),
  redeemHeld: takes(whole).gives<Transfer>(),
  dismissHeld: takes(whole).gives(),
  restoreWallet: takes(z.optional(z.strictObject({ mint }))).gives<RestoreResult[]>(),
};
