import { systemClock } from '../../platform/clock.ts';
import { count } from '../../platform/text.ts';
import { describeJob } from '../../market/descriptions.ts';
import { type Books, openBooks } from '../../wallet/books.ts';
import type { Operator } from '../operator/operator.ts';
import type { Records } from '../operator/records.ts';
import type { walletRequests } from '../../api/requests/wallet.ts';
import type { Handlers } from './types.ts';

export function booksOf({ store, config }: Records) {
  return openBooks({
    store,
    config,
    clock: systemClock,
    describeJob: (id) => describeJob(store, id),
  });
}

const read = <T>(operator: Operator, look: (books: Books) => T) =>
  operator.read((records) => look(booksOf(records)));

export const walletHandlers: Handlers<typeof walletRequests> = {
  balance: (operator) => read(operator, (books) => books.balance()),
  ledger: (operator, page) => read(operator, (books) => books.ledger(page)),
  ledgerCsv: (operator) => read(operator, (books) => books.ledgerCsv()),
  transfers: (operator, page) => read(operator, (books) => books.transfers(page)),
  transfer: (operator, id) => read(operator, (books) => books.transfer(id)),
  heldPayments: (operator, page) => read(operator, (books) => books.heldPayments(page)),
  earnings: (operator, days) => read(operator, (books) => books.earningsByDay(days)),
  debtors: ({ node }) => node.seat.debtors(),
  jobPayments: ({ node }, offerId) => node.wallet.paymentsFor(offerId),
  writeOff: ({ node }, offerId) => node.seat.writeOff(offerId),
  settleFeeInDoubt: ({ node }, wasPaid) => node.wallet.settleFeeInDoubt(wasPaid),

  settleTransfers: ({ node }) => node.wallet.reconcile(),
  quoteWithdrawal: ({ node }, wanted) => node.wallet.quoteWithdrawal(wanted),
  withdraw: ({ node }, quoteId) => node.wallet.withdraw(quoteId),
  sendToken: ({ node }, wanted) => node.wallet.send(wanted),
  sentToken: ({ node }, transferId) => node.wallet.sentToken(transferId),
  takeBack: ({ node }, transferId) => node.wallet.takeBack(transferId),
  receiveToken: ({ node }, { token, trustMint }) => node.wallet.receive(token, { trustMint }),
  redeemHeld: ({ node }, heldId) => node.wallet.redeemHeld(heldId),
  dismissHeld: ({ node }, heldId) => node.wallet.dismissHeld(heldId),
  restoreWallet: (operator, only) =>
    operator.withProgress('restore', (report) =>
      operator.node.wallet.restore({
        ...only,
        onProgress: ({ mint, secretsChecked }) =>
          report(`${mint}: ${count(secretsChecked, 'secret')} checked`),
      }),
    ),
};
