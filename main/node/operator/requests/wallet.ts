import * as z from 'zod/mini';
import { count } from '../../../platform/text.ts';
import { id, nothing, pageSize, path, request, sats, text, whole } from '../request.ts';
import { saveAs } from '../save-as.ts';

const page = z.strictObject({ before: z.optional(whole), limit: pageSize });
const mint = z.optional(path);

export const walletRequests = {
  balance: request(nothing, ({ node }) => node.wallet.balance()),
  ledger: request(page, ({ node }, wanted) => node.wallet.ledger(wanted)),
  transfers: request(page, ({ node }, wanted) => node.wallet.transfers(wanted)),
  heldPayments: request(page, ({ node }, wanted) => node.wallet.heldPayments(wanted)),
  earnings: request(pageSize, ({ node }, days) => node.wallet.earningsByDay(days)),
  debtors: request(nothing, ({ node }) => node.seat.debtors()),
  saveLedger: request(nothing, ({ node, host }) =>
    saveAs(host, 'boxseat-ledger.csv', () => node.wallet.ledgerCsv()),
  ),

  quoteWithdrawal: request(
    z.strictObject({ to: text(20_000), sats: z.optional(sats), mint }),
    ({ node }, wanted) => node.wallet.quoteWithdrawal(wanted),
  ),
  withdraw: request(id, ({ node }, quoteId) => node.wallet.withdraw(quoteId)),
  sendToken: request(z.strictObject({ sats, mint }), ({ node }, wanted) =>
    node.wallet.send(wanted),
  ),
  sentToken: request(whole, ({ node }, transferId) => node.wallet.sentToken(transferId)),
  takeBack: request(whole, ({ node }, transferId) => node.wallet.takeBack(transferId)),
  receiveToken: request(
    z.strictObject({ token: text(5_000_000), trustMint: z.boolean() }),
    ({ node }, { token, trustMint }) => node.wallet.receive(token, { trustMint }),
  ),
  redeemHeld: request(whole, ({ node }, heldId) => node.wallet.redeemHeld(heldId)),
  restoreWallet: request(nothing, (operator) =>
    operator.withProgress('restore', (report) =>
      operator.node.wallet.restore({
        onProgress: ({ mint, secretsChecked }) =>
          report(`${mint}: ${count(secretsChecked, 'secret')} checked`),
      }),
    ),
  ),
};
