import { text as readAll } from 'node:stream/consumers';
import { sleep, systemClock } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import { backoffMs } from '../platform/retry.ts';
import type { Client } from '../api/client.ts';
import type { Transfer } from '../api/views/wallet.ts';
import type { CommandContext } from './context.ts';
import { askLine, confirm, inSnakeCase, showProgress } from './terminal.ts';
import * as words from './wallet-text.ts';

const TRIES_WHILE_PENDING = 5;

function print(context: CommandContext, value: object, text: string): void {
  context.print(inSnakeCase(value), text);
}

/** What an earlier run left open may tie up the money. A running seat settles that by itself. */
function withWallet(context: CommandContext, work: (client: Client) => Promise<void>) {
  return context.withSeat(async (client) => {
    if (client.node.holder === 'command') await client.request('settleTransfers');
    await work(client);
  });
}

/** Gives a pending transfer some seconds. One that is not known to have worked fails the command. */
async function awaitOutcome(context: CommandContext, client: Client, transfer: Transfer) {
  for (let tries = 1; transfer.state === 'pending' && tries <= TRIES_WHILE_PENDING; tries++) {
    await sleep(systemClock, backoffMs(tries));
    await client.request('settleTransfers');
    transfer = await client.request('transfer', transfer.id);
  }
  if (transfer.state === 'pending' || transfer.state === 'failed') context.fail();
  return transfer;
}

function move(context: CommandContext, verb: string, act: (client: Client) => Promise<Transfer>) {
  return withWallet(context, async (client) => {
    const transfer = await awaitOutcome(context, client, await act(client));
    print(context, transfer, words.outcomeText(verb, transfer));
  });
}

export async function balance(context: CommandContext): Promise<void> {
  const found = await context.withRecords((client) => client.request('balance'));
  print(context, found, words.balanceText(found));
}

export async function ledger(context: CommandContext, flags: { limit: number; csv?: boolean }) {
  if (flags.csv) {
    const csv = await context.withRecords((client) => client.request('ledgerCsv'));
    // Printing adds the last line feed.
    return print(context, { csv }, csv.slice(0, -1));
  }
  const jobs = await context.withRecords((client) =>
    client.request('ledger', { limit: flags.limit }),
  );
  print(context, { jobs }, words.ledgerText(jobs));
}

export async function history(context: CommandContext, flags: { limit: number }): Promise<void> {
  const transfers = await context.withRecords((client) =>
    client.request('transfers', { limit: flags.limit }),
  );
  print(context, { transfers }, words.historyText(transfers));
}

export async function held(context: CommandContext, flags: { limit: number }): Promise<void> {
  const payments = await context.withRecords((client) =>
    client.request('heldPayments', { limit: flags.limit }),
  );
  print(context, { payments }, words.heldText(payments));
}

export function melt(
  context: CommandContext,
  to: string,
  flags: { sats?: number; mint?: string; yes?: boolean; maxFeeSats?: number },
): Promise<void> {
  return move(context, 'Paid', async (client) => {
    const quote = await client.request('quoteWithdrawal', {
      to,
      sats: flags.sats,
      mint: flags.mint,
    });
    const terms = words.quoteText(quote);
    if (quote.maxFeeSats > (flags.maxFeeSats ?? Infinity)) {
      throw new Problem('fee_too_high', `Not paid: ${terms}`, { fix: 'Raise --max-fee-sats.' });
    }
    if (!flags.yes && !process.stdin.isTTY) {
      throw new Problem('usage', `Not paid yet: ${terms}`, { fix: 'Add --yes to pay it.' });
    }
    context.note(terms);
    if (!flags.yes && !(await confirm('Pay it?'))) {
      throw new Problem('cancelled', 'Nothing was paid.');
    }
    return client.request('withdraw', quote.id);
  });
}

export function send(
  context: CommandContext,
  sats: number,
  { mint, spendOwedFee }: { mint?: string; spendOwedFee?: boolean },
) {
  return withWallet(context, async (client) => {
    const sent = await client.request('sendToken', { sats, mint, spendOwedFee });
    const transfer = await awaitOutcome(context, client, sent.transfer);
    const outcome = words.outcomeText(`Transfer ${transfer.id}: a token for`, transfer);
    if (transfer.state !== 'unclaimed') return print(context, transfer, outcome);
    const token = await client.request('sentToken', transfer.id);
    context.note(outcome);
    print(context, { ...transfer, token }, token);
  });
}

export function token(context: CommandContext, id: number): Promise<void> {
  return withWallet(context, async (client) => {
    const text = await client.request('sentToken', id);
    print(context, { token: text }, text);
  });
}

export function takeBack(context: CommandContext, id: number): Promise<void> {
  return move(context, 'Took back', (client) => client.request('takeBack', id));
}

export async function receive(
  context: CommandContext,
  argument: string | undefined,
  flags: { trustMint?: boolean },
): Promise<void> {
  const pasted =
    argument ?? (await (process.stdin.isTTY ? askLine('Token: ') : readAll(process.stdin)));
  await move(context, 'Received', (client) =>
    client
      .request('receiveToken', { token: pasted, trustMint: flags.trustMint ?? false })
      .catch((error: unknown) => {
        if (!(error instanceof Problem) || error.code !== 'mint_unknown') throw error;
        const fix = 'Add --trust-mint if you trust that mint to hold your money.';
        throw new Problem(error.code, error.message, { fix });
      }),
  );
}

export function redeem(context: CommandContext, id: number): Promise<void> {
  return move(context, 'Redeemed', (client) => client.request('redeemHeld', id));
}

export function dismiss(context: CommandContext, id: number): Promise<void> {
  return context.withSeat(async (client) => {
    await client.request('dismissHeld', id);
    print(
      context,
      await client.request('transfer', id),
      `Dismissed. "wallet redeem ${id}" would still work.`,
    );
  });
}

export function restore(context: CommandContext, { mint }: { mint?: string }): Promise<void> {
  return withWallet(context, async (client) => {
    const mints = await showProgress(
      context,
      client,
      'restore',
      client.request('restoreWallet', { mint }),
    );
    const after = await client.request('balance');
    if (mints.some(({ error }) => error)) context.fail();
    const text = `${words.restoreText(mints)}\nBalance: ${words.balanceText(after)}`;
    print(context, { totalSats: after.totalSats, mints }, text);
  });
}

export function backupFee(context: CommandContext, answer: 'paid' | 'unpaid'): Promise<void> {
  return withWallet(context, async (client) => {
    await client.request('settleFeeInDoubt', answer === 'paid');
    const balance = await client.request('balance');
    print(context, balance, words.balanceText(balance));
  });
}
