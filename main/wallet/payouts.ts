// Quoting a Lightning payment, and recording it.
import { Problem, problemFrom } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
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

export interface Payout {
  mint: string;
  invoice: Invoice;
  quote: string;
  sats: number;
  reserveSats: number;
  /** The Lightning reserve and the mint's input fee. */
  maxFeeSats: number;
  expiresAt: number;
}

export async function quoteInvoice(
  context: Context,
  mint: string,
  invoice: Invoice,
): Promise<Payout> {
  const { api } = new KnownMint(context, mint);
  const request = { unit: 'sat', request: invoice.text };
  const [info, quote] = await api.ask((client) =>
    Promise.all([client.getInfo(), client.createMeltQuoteBolt11(request)]),
  );
  const sats = quote.amount.toNumber();
  const unfit = (fault: string) =>
    new Problem('mint_unfit', `The mint at ${api.host} ${fault}.`, {
      fix: 'Send a token instead.',
    });
  if (!info.nuts[8]?.supported) throw unfit('gives no change for a Lightning payment');
  if (sats !== Math.ceil((invoice.msat ?? 0) / 1000)) throw unfit('quoted another amount');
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
  let sats = Math.min(budget, payee.mostSats);
  for (let fitting = 0; fitting < MOST_FITTINGS && sats >= payee.leastSats; fitting++) {
    const payout = await quoteInvoice(context, mint, await payee.invoiceFor(sats));
    const excess = sats + payout.maxFeeSats - budget;
    if (excess <= 0) return payout;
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
  requireSoundBooks(context);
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
