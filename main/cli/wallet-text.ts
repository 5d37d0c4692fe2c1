import { explain } from '../platform/problem.ts';
import { count, oneLine } from '../platform/text.ts';
import { mintHost } from '../protocol/mints.ts';
import type {
  Balance,
  HeldPayment,
  LedgerRow,
  RestoreResult,
  Transfer,
  WithdrawalQuote,
} from '../api/views/wallet.ts';
import { table, when } from './terminal.ts';

const sats = (amount: number) => count(amount, 'sat');

export function balanceText(balance: Balance): string {
  const asides: [number, string][] = [
    [balance.feeOwedSats, 'of it owed as platform fee'],
    [
      balance.feeInDoubtSats ?? 0,
      'of that fee may have been paid since the backup (see "wallet backup-fee")',
    ],
    [balance.incomingSats, 'more being redeemed'],
    [balance.outgoingSats, 'more tied up in a pending payment (see "wallet history")'],
    [balance.heldSats, 'more held (see "wallet held")'],
    ...balance.mints.map(({ url, expiredSats = 0 }): [number, string] => [
      expiredSats,
      `more expired at ${oneLine(url)}, and lost`,
    ]),
  ];
  return [
    sats(balance.totalSats),
    ...balance.mints.map((mint) => `  ${sats(mint.sats)} at ${oneLine(mint.url)}`),
    ...asides.filter(([amount]) => amount > 0).map(([amount, what]) => `${sats(amount)} ${what}`),
    ...[balance.halted, balance.feeTrouble, balance.sweepTrouble].flatMap((reason) =>
      reason ? [explain(reason)] : [],
    ),
  ].join('\n');
}

export function ledgerText(rows: LedgerRow[]): string {
  return table(
    'No job has been paid yet.',
    ['paid', 'price', 'mint fee', 'platform fee', 'kept', 'model', 'job'],
    rows.map((row) => [
      when(row.at),
      row.priceSats,
      row.mintFeeSats,
      row.platformFeeSats,
      row.keptSats,
      row.modelCostUsd === undefined ? '' : `$${row.modelCostUsd.toFixed(2)}`,
      row.title ?? row.offerId,
    ]),
  );
}

export function historyText(transfers: Transfer[]): string {
  return table(
    'No money has moved yet.',
    ['id', 'when', 'kind', 'state', 'sats', 'fee', 'mint', 'note'],
    transfers.map((one) => [
      one.id,
      when(one.at),
      one.kind,
      one.state,
      one.sats,
      one.feeSats,
      mintHost(one.mint),
      one.reason?.sentence ?? oneLine(one.destination ?? '', 40),
    ]),
  );
}

export function heldText(payments: HeldPayment[]): string {
  return table(
    'No payment is held.',
    ['id', 'when', 'amount', 'unit', 'mint', 'why'],
    payments.map((one) => [
      one.id,
      when(one.at),
      one.sats,
      one.unit,
      `${one.mintConfigured ? '' : '(not yours) '}${oneLine(one.mint, 80)}`,
      one.reason.sentence,
    ]),
  );
}

export function quoteText(quote: WithdrawalQuote): string {
  const route = `from ${mintHost(quote.mint)} to ${oneLine(quote.destination, 60)}`;
  return `${sats(quote.sats)} ${route}, plus at most ${sats(quote.maxFeeSats)} in fees. ${quote.notice ?? ''}`.trim();
}

export function outcomeText(verb: string, { id, state, reason, ...transfer }: Transfer): string {
  if (state === 'failed' && reason) return explain(reason);
  if (state !== 'pending')
    return `${verb} ${sats(transfer.sats)}. Fees: ${sats(transfer.feeSats)}.`;
  return `Transfer ${id} is pending. ${reason?.sentence ?? ''} Do not repeat it: the seat, or the next wallet command that moves money, settles it.`;
}

export function restoreText(results: RestoreResult[]): string {
  const line = ({ mint, foundSats, error }: RestoreResult) =>
    `${mint}: found ${sats(foundSats)}.${error ? ` Not complete. ${explain(error)}` : ''}`;
  return results.map(line).join('\n');
}
