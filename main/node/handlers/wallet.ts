import { count } from '../../platform/text.ts';
import type { walletRequests } from '../../api/requests/wallet.ts';
import type { Handlers } from './types.ts';

export const walletHandlers: Handlers<typeof walletRequests> = {
  balance: ({ node }) => node.wallet.balance(),
  ledger: ({ node }, page) => node.wallet.ledger(page),
  ledgerCsv: ({ node }) => node.wallet.ledgerCsv(),
  transfers: ({ node }, page) => node.wallet.transfers(page),
  heldPayments: ({ node }, page) => node.wallet.heldPayments(page),
  earnings: ({ node }, days) => node.wallet.earningsByDay(days),
  debtors: ({ node }) => node.seat.debtors(),

  quoteWithdrawal: ({ node }, wanted) => node.wallet.quoteWithdrawal(wanted),
  withdraw: ({ node }, quoteId) => node.wallet.withdraw(quoteId),
  sendToken: ({ node }, wanted) => node.wallet.send(wanted),
  sentToken: ({ node }, transferId) => node.wallet.sentToken(transferId),
  takeBack: ({ node }, transferId) => node.wallet.takeBack(transferId),
  receiveToken: ({ node }, { token, trustMint }) => node.wallet.receive(token, { trustMint }),
  redeemHeld: ({ node }, heldId) => node.wallet.redeemHeld(heldId),
  restoreWallet: (operator) =>
    operator.withProgress('restore', (report) =>
      operator.node.wallet.restore({
        onProgress: ({ mint, secretsChecked }) =>
          report(`${mint}: ${count(secretsChecked, 'secret')} checked`),
      }),
    ),
};
