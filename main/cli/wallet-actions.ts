import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import { sleep, systemClock } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import { backoffMs } from '../platform/retry.ts';
import { loadConfig } from '../home/config/load.ts';
import { describeJob } from '../market/descriptions.ts';
import { type Books, openBooks } from '../wallet/books.ts';
import type { Transfer } from '../api/views/wallet.ts';
import type { Wallet } from '../wallet/wallet.ts';
import type { CommandContext } from './context.ts';
import * as words from './wallet-text.ts';

const TRIES_WHILE_PENDING = 5;

/** The JSON has the views' fields, spelt as in config.toml. */
function inSnakeCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inSnakeCase);
  if (typeof value !== 'object' || value === null) return value;
  const snake = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [snake(key), inSnakeCase(inner)]),
  );
}

function print(context: CommandContext, value: object, text: string): void {
  context.print(inSnakeCase(value), text);
}

function read<T>(context: CommandContext, look: (books: Books) => T): Promise<T> {
  const { config } = loadConfig(context.home);
  return context.withReadOnlyStore((store) =>
    look(
      openBooks({
        store,
        config: () => config,
        clock: systemClock,
        describeJob: (offerId) => describeJob(store, offerId),
      }),
    ),
  );
}

/** What an earlier run left open is settled first, since it may tie up the money. */
function withWallet(context: CommandContext, work: (wallet: Wallet) => Promise<void>) {
  return context.withNode(async ({ wallet }) => {
    await wallet.reconcile();
    await work(wallet);
  });
}

/** Gives a pending transfer some seconds. One that is not known to have worked fails the command. */
async function awaitOutcome(context: CommandContext, wallet: Wallet, transfer: Transfer) {
  for (let tries = 1; transfer.state === 'pending' && tries <= TRIES_WHILE_PENDING; tries++) {
    await sleep(systemClock, backoffMs(tries));
    await wallet.reconcile();
    transfer = wallet.transfer(transfer.id);
  }
  if (transfer.state === 'pending' || transfer.state === 'failed') context.fail();
  return transfer;
}

function move(context: CommandContext, verb: string, act: (wallet: Wallet) => Promise<Transfer>) {
  return withWallet(context, async (wallet) => {
    const transfer = await awaitOutcome(context, wallet, await act(wallet));
    print(context, transfer, words.outcomeText(verb, transfer));
  });
}

async function askLine(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: question });
  lines.prompt();
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return String(value ?? '');
}

export async function balance(context: CommandContext): Promise<void> {
  const found = await read(context, (books) => books.balance());
  print(context, found, words.balanceText(found));
}

export async function ledger(context: CommandContext, flags: { limit: number; csv?: boolean }) {
  if (flags.csv) {
    const csv = await read(context, (books) => books.ledgerCsv());
    // Printing adds the last line feed.
    return print(context, { csv }, csv.slice(0, -1));
  }
  const jobs = await read(context, (books) => books.ledger(flags));
  print(context, { jobs }, words.ledgerText(jobs));
}

export async function history(context: CommandContext, flags: { limit: number }): Promise<void> {
  const transfers = await read(context, (books) => books.transfers(flags));
  print(context, { transfers }, words.historyText(transfers));
}

export async function held(context: CommandContext, flags: { limit: number }): Promise<void> {
  const payments = await read(context, (books) => books.heldPayments(flags));
  print(context, { payments }, words.heldText(payments));
}

export function melt(
  context: CommandContext,
  to: string,
  flags: { sats?: number; mint?: string; yes?: boolean; maxFeeSats?: number },
): Promise<void> {
  return move(context, 'Paid', async (wallet) => {
    const quote = await wallet.quoteWithdrawal({ to, sats: flags.sats, mint: flags.mint });
    const terms = words.quoteText(quote);
    if (quote.maxFeeSats > (flags.maxFeeSats ?? Infinity)) {
      throw new Problem('fee_too_high', `Not paid: ${terms}`, { fix: 'Raise --max-fee-sats.' });
    }
    if (!flags.yes && !process.stdin.isTTY) {
      throw new Problem('usage', `Not paid yet: ${terms}`, { fix: 'Add --yes to pay it.' });
    }
    context.note(terms);
    if (!flags.yes && !/^y(es)?$/i.test((await askLine('Pay it? [y/N] ')).trim())) {
      throw new Problem('cancelled', 'Nothing was paid.');
    }
    return wallet.withdraw(quote.id);
  });
}

export function send(context: CommandContext, sats: number, { mint }: { mint?: string }) {
  return withWallet(context, async (wallet) => {
    const sent = await wallet.send({ sats, mint });
    const transfer = await awaitOutcome(context, wallet, sent.transfer);
    const outcome = words.outcomeText(`Transfer ${transfer.id}: a token for`, transfer);
    if (transfer.state !== 'unclaimed') return print(context, transfer, outcome);
    const token = await wallet.sentToken(transfer.id);
    context.note(outcome);
    print(context, { ...transfer, token }, token);
  });
}

export function token(context: CommandContext, id: number): Promise<void> {
  return withWallet(context, async (wallet) => {
    const text = await wallet.sentToken(id);
    print(context, { token: text }, text);
  });
}

export function takeBack(context: CommandContext, id: number): Promise<void> {
  return move(context, 'Took back', (wallet) => wallet.takeBack(id));
}

export async function receive(
  context: CommandContext,
  argument: string | undefined,
  flags: { trustMint?: boolean },
): Promise<void> {
  const pasted =
    argument ?? (await (process.stdin.isTTY ? askLine('Token: ') : readAll(process.stdin)));
  await move(context, 'Received', (wallet) =>
    wallet.receive(pasted, flags).catch((error: unknown) => {
      if (!(error instanceof Problem) || error.code !== 'mint_unknown') throw error;
      const fix = 'Add --trust-mint if you trust that mint to hold your money.';
      throw new Problem(error.code, error.message, { fix });
    }),
  );
}

export function redeem(context: CommandContext, id: number): Promise<void> {
  return move(context, 'Redeemed', (wallet) => wallet.redeemHeld(id));
}

export function dismiss(context: CommandContext, id: number): Promise<void> {
  return context.withNode(async ({ wallet }) => {
    wallet.dismissHeld(id);
    print(context, wallet.transfer(id), `Dismissed. "wallet redeem ${id}" would still work.`);
  });
}

export function restore(context: CommandContext, { mint }: { mint?: string }): Promise<void> {
  return withWallet(context, async (wallet) => {
    const mints = await wallet.restore({
      mint,
      onProgress({ mint: url, secretsChecked }) {
        if (secretsChecked % 1000 === 0) context.note(`${url}: ${secretsChecked} secrets checked`);
      },
    });
    const after = wallet.balance();
    if (mints.some(({ error }) => error)) context.fail();
    const text = `${words.restoreText(mints)}\nBalance: ${words.balanceText(after)}`;
    print(context, { totalSats: after.totalSats, mints }, text);
  });
}
