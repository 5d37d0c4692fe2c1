import { randomUUID } from 'node:crypto';
import { Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { requireSoundBooks } from './attempts.ts';
import type { Context } from './context.ts';
import { chooseMint, coinsFor, everythingAt, feeNotice, requireWholeSats } from './funds.ts';
import { findPayee, type Payee } from './lnurl.ts';
import { type Invoice, readDestination } from './pasted.ts';
import { pay, type Payout, quoteInvoice, quoteWithin } from './payouts.ts';
import type { Transfer, WithdrawalQuote, WithdrawalRequest } from '../api/views/wallet.ts';

const MOST_OPEN_QUOTES = 20;

/** The operator sees a quote, and then pays exactly that or nothing. */
export class Withdrawals {
  readonly #context: Context;
  readonly #quotes = new Map<string, { payout: Payout; destination: string }>();

  constructor(context: Context) {
    this.#context = context;
  }

  async quote(request: WithdrawalRequest): Promise<WithdrawalQuote> {
    const context = this.#context;
    const target = readDestination(request.to);
    if (request.sats !== undefined) requireWholeSats(request.sats);
    const url = chooseMint(context, request.mint);
    requireSoundBooks(context, url);
    const payout = await ('invoice' in target
      ? this.#toInvoice(url, target.invoice, request.sats)
      : this.#toPayee(url, await findPayee(target.endpoint, context, false), request.sats));
    coinsFor(context, url, payout.sats + payout.reserveSats);
    const notice = payout.limit ?? feeNotice(context, url, payout.sats + payout.maxFeeSats);

    const id = randomUUID();
    const destination = 'invoice' in target ? target.invoice.text : target.label;
    this.#quotes.set(id, { payout, destination });
    for (const old of [...this.#quotes.keys()].slice(0, -MOST_OPEN_QUOTES))
      this.#quotes.delete(old);
    const { mint, sats, maxFeeSats, expiresAt } = payout;
    return { id, mint, destination, sats, maxFeeSats, expiresAt, ...(notice && { notice }) };
  }

  pay(quoteId: string): Promise<Transfer> {
    const { payout, destination = '' } = this.#quotes.get(quoteId) ?? {};
    this.#quotes.delete(quoteId);
    if (!payout || payout.expiresAt <= this.#context.clock.now()) {
      const fix = 'Ask for a new quote.';
      throw new Problem('quote_stale', 'This quote has expired or was already used.', { fix });
    }
    return pay(this.#context, payout, { kind: 'withdrawal', destination });
  }

  #toInvoice(mint: string, invoice: Invoice, sats?: number): Promise<Payout> {
    const refuse = (code: string, sentence: string) =>
      new Problem(code, sentence, { fix: 'Make a new invoice for the amount that you want.' });
    if (!invoice.msat) throw refuse('invoice_invalid', 'This invoice names no amount.');
    if (invoice.expiresAt <= this.#context.clock.now()) {
      throw refuse('invoice_expired', 'This invoice has expired.');
    }
    const asked = Math.ceil(invoice.msat / 1000);
    if (sats !== undefined && sats !== asked) {
      throw refuse('amount_invalid', `This invoice is for ${count(asked, 'sat')}, not ${sats}.`);
    }
    return quoteInvoice(this.#context, mint, invoice);
  }

  async #toPayee(mint: string, payee: Payee, sats?: number): Promise<Payout> {
    const context = this.#context;
    const range = `This address takes from ${payee.leastSats} to ${count(payee.mostSats, 'sat')}.`;
    if (sats === undefined) {
      const payout = await quoteWithin(context, mint, payee, everythingAt(context, mint));
      if (payout) return payout;
      throw new Problem('not_enough', `The balance is too small once fees are paid. ${range}`);
    }
    if (sats < payee.leastSats || sats > payee.mostSats) throw new Problem('amount_invalid', range);
    return quoteInvoice(context, mint, await payee.invoiceFor(sats));
  }
}
