// Quoting a Lightning payment, and recording it.
import { Problem, problemFrom } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { mintHost } from '../protocol/mints.ts';
import { carryOut } from './advance.ts';
import { requireSoundBooks } from './attempts.ts';
import type { Context } from './context.ts';
import { inputFee, selectProofs } from './ecash.ts';
import { coinsFor } from './funds.ts';
import { KnownMint } from './keysets.ts';
import type { Payee } from './lnurl.ts';
import { INVOICE_PAID } from './melt.ts';
import type { Invoice } from './pasted.ts';
import type { Transfer } from '../api/views/wallet.ts';

const MOST_FITTINGS = 5;

const satsOf = ({ msat = 0 }: Invoice) => Math.ceil(msat / 1000);

export interface Payout {
  mint: string;
  invoice: Invoice;
  quote: string;
  sats: number;
  reserveSats: number;
  /** The Lightning reserve and the mint's input fee. */
  maxFeeSats: number;
  expiresAt: number;
  /** Says so when a limit, and not the budget, decided the amount. */
  limit?: string;
}

/** What the mint says that one Lightning payment may be (NUT-05, NUT-06). */
async function meltLimits(context: Context, mint: string) {
  const { api } = new KnownMint(context, mint);
  const { nuts } = await api.ask((client) => client.getInfo());
  const unfit = (fault: string) =>
    new Problem('mint_unfit', `The mint at ${api.host} ${fault}.`, {
      fix: 'Send a token instead.',
    });
  if (!nuts[8]?.supported) throw unfit('gives no change for a Lightning payment');
  if (nuts[5]?.disabled) throw unfit('has switched Lightning payments off');
  const method = nuts[5]?.methods?.find((one) => one.method === 'bolt11' && one.unit === 'sat');
  return {
    leastSats: Number(method?.min_amount) || 1,
    mostSats: Number(method?.max_amount) || Infinity,
  };
}

export async function quoteInvoice(
  context: Context,
  mint: string,
  invoice: Invoice,
): Promise<Payout> {
  const { leastSats, mostSats } = await meltLimits(context, mint);
  const sats = satsOf(invoice);
  if (sats >= leastSats && sats <= mostSats) return askQuote(context, mint, invoice);
  const limit =
    sats > mostSats ? `most ${count(mostSats, 'sat')}` : `least ${count(leastSats, 'sat')}`;
  throw new Problem('amount_invalid', `The mint at ${mintHost(mint)} pays at ${limit} at a time.`);
}

async function askQuote(context: Context, mint: string, invoice: Invoice): Promise<Payout> {
  const { api } = new KnownMint(context, mint);
  const request = { unit: 'sat', request: invoice.text };
  const quote = await api.ask((client) => client.createMeltQuoteBolt11(request));
  const sats = quote.amount.toNumber();
  if (sats !== satsOf(invoice)) {
    throw new Problem('mint_unfit', `The mint at ${api.host} quoted another amount.`, {
      fix: 'Send a token instead.',
    });
  }
  if (quote.state !== 'UNPAID') throw problemFrom(INVOICE_PAID);
  const reserveSats = quote.fee_reserve.toNumber();
  const coins = context.proofStore.spendable(mint);
  const maxFeeSats = reserveSats + inputFee(selectProofs(coins, sats + reserveSats) ?? coins);
  const expiresAt = Math.min(invoice.expiresAt, quote.expiry * 1000 || Infinity);
  return { mint, invoice, quote: quote.quote, sats, reserveSats, maxFeeSats, expiresAt };
}

/** The largest payment that, with all its fees, costs at most `budget`. None if that is too small. */
export async function quoteWithin(
  context: Context,
  mint: string,
  payee: Payee,
  budget: number,
): Promise<Payout | undefined> {
  const limits = await meltLimits(context, mint);
  const leastSats = Math.max(payee.leastSats, limits.leastSats);
  const mostSats = Math.min(payee.mostSats, limits.mostSats);
  let sats = Math.min(budget, mostSats);
  for (let fitting = 0; fitting < MOST_FITTINGS && sats >= leastSats; fitting++) {
    const payout = await askQuote(context, mint, await payee.invoiceFor(sats));
    const excess = sats + payout.maxFeeSats - budget;
    if (excess <= 0 && sats < mostSats) return payout;
    if (excess <= 0) {
      const who = mostSats === limits.mostSats ? 'The mint pays' : 'This address takes';
      return {
        ...payout,
        limit: `${who} at most ${count(mostSats, 'sat')} at a time. The rest stays in the wallet.`,
      };
    }
    sats -= excess;
  }
  return undefined;
}

export function pay(
  context: Context,
  payout: Payout,
  purpose: { kind: 'withdrawal' | 'sweep' | 'fee'; destination: string; clearsSats?: number },
): Promise<Transfer> {
  const { transfers, proofStore } = context;
  const { mint, invoice, quote, sats, reserveSats, maxFeeSats } = payout;
  const { kind, ...terms } = purpose;
  requireSoundBooks(context, mint);
  return carryOut(context, mint, () => {
    const fingerprint = `invoice ${invoice.paymentHash}`;
    if (transfers.where('fingerprint = ?', fingerprint).length > 0) throw problemFrom(INVOICE_PAID);
    const coins = coinsFor(context, mint, sats + reserveSats);
    if (reserveSats + inputFee(coins) > maxFeeSats) {
      const sentence = `The balance has changed, and fees could now pass ${count(maxFeeSats, 'sat')}.`;
      throw new Problem('quote_stale', sentence, { fix: 'Ask for a new quote.' });
    }
    const melt = { quote, maxFeeSats, invoiceExpiresAt: invoice.expiresAt };
    const { id } = transfers.add({ kind, mint, sats, fingerprint, terms: { ...terms, melt } });
    proofStore.reserve(coins, id);
    return id;
  });
}
