// Paying a Lightning invoice (NUT-05), with change (NUT-08). Only the mint's PAID settles it.
import type { MeltQuoteBolt11Response } from '@cashu/cashu-ts';
import { problemFrom, type Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import {
  Final,
  MOST_ROUNDS,
  outputFault,
  pendingReason,
  readyKeyset,
  recordAttempt,
  replaceOutputs,
  requireSoundBooks,
  spentReason,
  STILL_PENDING,
} from './attempts.ts';
import { FEE_OWED, feeOwed } from './books.ts';
import type { Context } from './context.ts';
import { totalOf } from './ecash.ts';
import { lessenDoubt } from './imported.ts';
import { type Inputs, inputsOf } from './inputs.ts';
import type { KnownMint } from './keysets.ts';
import { Refusal } from './mint-api.ts';
import { askSigned, deriveOutputs, messagesOf, pairInOrder, unblind } from './outputs.ts';
import { returnUnspentFee } from './platform-fee.ts';
import type { Attempt, TransferTerms } from './transfers.ts';

type MeltTerms = NonNullable<TransferTerms['melt']>;

/** How long a request that we gave up on may still wait in a mint's queue. */
const LATEST_LANDING_MS = 5 * 60_000;

const NOT_PAID: Reason = {
  code: 'lightning_failed',
  sentence: 'The Lightning payment failed. Nothing was spent.',
};

export const INVOICE_PAID: Reason = {
  code: 'invoice_paid',
  sentence: 'This invoice is already paid, or being paid.',
};

export class Melt {
  readonly #context: Context;
  readonly #mint: KnownMint;
  readonly #id: number;
  readonly #terms: MeltTerms;

  constructor(context: Context, mint: KnownMint, id: number, terms: MeltTerms) {
    this.#context = context;
    this.#mint = mint;
    this.#id = id;
    this.#terms = terms;
  }

  get #transfer() {
    return this.#context.transfers.get(this.#id);
  }

  async advance(): Promise<void> {
    const [context, mint] = [this.#context, this.#mint];
    const inputs = await inputsOf(context, mint, this.#transfer);
    if (await this.#settledEarlier(inputs)) return;
    const { acknowledged, watchedUntil } = this.#transfer.attempt ?? {};
    if (watchedUntil && context.clock.now() < watchedUntil) throw problemFrom(STILL_PENDING);
    if (acknowledged || watchedUntil) throw new Final(NOT_PAID);

    // Asking again is safe: it is the same invoice, which can be paid only once.
    const isRepeat = this.#transfer.attempt !== undefined;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      // Before any outputs are recorded too, or a payment that was never sent would stay pending.
      requireSoundBooks(context, mint.url);
      const attempt = this.#transfer.attempt ?? (await this.#planChange(inputs));
      const outputs = messagesOf(await deriveOutputs(context, attempt));
      requireSoundBooks(context, mint.url);
      try {
        const request = { quote: this.#terms.quote, inputs: inputs.proofs, outputs };
        const quote = await mint.api.ask((client) => client.meltBolt11(request));
        if (quote.state === 'PAID') return await this.#settle(inputs, attempt, quote.change);
        if (await this.#settledEarlier(inputs, !isRepeat)) return;
        throw this.#failure(NOT_PAID, isRepeat);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const fault = await outputFault(context, mint, attempt, error);
        if (await this.#settledEarlier(inputs, !isRepeat)) return;
        if (!fault) throw this.#failure({ code: error.code, sentence: error.message }, isRepeat);
        await replaceOutputs(context, mint, this.#id, fault);
      }
    }
    throw problemFrom(STILL_PENDING);
  }

  /** After a request that went unanswered, a refusal of its repeat does not prove that it failed. */
  #failure(reason: Reason, isRepeat: boolean): Error {
    const { clock, transfers } = this.#context;
    const { kind, attempt } = this.#transfer;
    if (!isRepeat || !attempt || this.#hasExpired) return new Final(reason);
    // V2.21: a failed fee is paid with a new invoice, so this one is tried for as long as it lives.
    if (kind === 'fee') return problemFrom(reason);
    const watchedUntil = clock.now() + LATEST_LANDING_MS;
    transfers.update(this.#id, { attempt: { ...attempt, watchedUntil } });
    return problemFrom(STILL_PENDING);
  }

  get #hasExpired(): boolean {
    return this.#context.clock.now() >= this.#terms.invoiceExpiresAt;
  }

  /** Asking for the quote is what makes a mint look at an unfinished payment. */
  async #askQuote({ ys }: Inputs): Promise<MeltQuoteBolt11Response> {
    const { api } = this.#mint;
    try {
      return await api.ask((client) => client.checkMeltQuoteBolt11(this.#terms.quote));
    } catch (error) {
      // Mints forget old quotes. An invoice that has expired can no longer take unspent inputs.
      if (!(error instanceof Refusal) || !this.#hasExpired) throw error;
      const isUntouched = (await api.states(ys)).every((state) => state === 'UNSPENT');
      throw isUntouched ? new Final(NOT_PAID) : error;
    }
  }

  /** False while the invoice is unpaid and the inputs are unspent. */
  async #settledEarlier(inputs: Inputs, onlyRequestAnswered = false): Promise<boolean> {
    const { api } = this.#mint;
    const { attempt, kind } = this.#transfer;
    const before = attempt && (await this.#askQuote(inputs));
    const states = await api.states(inputs.ys);
    const allAre = (state: string) => states.every((one) => one === state);
    if (attempt && before?.state === 'PAID' && allAre('SPENT')) {
      await this.#settle(inputs, attempt);
      return true;
    }
    if (before?.state === 'PAID' && allAre('UNSPENT') && kind !== 'fee')
      throw new Final(INVOICE_PAID);
    const isPaying = before?.state === 'PENDING';
    if (isPaying && attempt && !attempt.acknowledged && (onlyRequestAnswered || kind !== 'fee')) {
      this.#context.transfers.update(this.#id, { attempt: { ...attempt, acknowledged: true } });
    }
    const isUnpaid = (quote?: MeltQuoteBolt11Response) => !quote || quote.state === 'UNPAID';
    if (!isUnpaid(before) || states.includes('PENDING'))
      throw problemFrom(pendingReason(this.#transfer));
    if (allAre('UNSPENT')) return false;
    // The payment may have gone through between the two questions.
    if (!isUnpaid(attempt && (await this.#askQuote(inputs)))) throw problemFrom(STILL_PENDING);
    throw new Final(spentReason(this.#transfer));
  }

  async #planChange({ totalSats, feeSats }: Inputs): Promise<Attempt> {
    const keyset = await readyKeyset(this.#context, this.#mint);
    const mostChange = totalSats - feeSats - this.#transfer.sats;
    const blanks = Array.from(mostChange.toString(2), () => 0);
    return recordAttempt(this.#context, this.#mint, this.#id, keyset, blanks);
  }

  /** Without the melt's own answer the change is restored: a quote need not keep it in order. */
  async #settle(
    inputs: Inputs,
    attempt: Attempt,
    answered?: MeltQuoteBolt11Response['change'],
  ): Promise<void> {
    const { store, proofStore, transfers, log } = this.#context;
    const mint = this.#mint;
    const blanks = await deriveOutputs(this.#context, attempt);
    const signed = answered?.length ? pairInOrder(blanks, answered) : await askSigned(mint, blanks);
    const change = await unblind(mint, signed);
    const { sats, terms, at } = this.#transfer;
    const feeSats = inputs.totalSats - sats - totalOf(change.map(({ proof }) => proof));
    store.transaction(() => {
      proofStore.removeReserved(this.#id);
      proofStore.add(mint.url, change);
      proofStore.book(mint.url, -(sats + feeSats));
      if (feeSats < 0 || feeSats > this.#terms.maxFeeSats) {
        const quoted = count(this.#terms.maxFeeSats, 'sat');
        proofStore.halt(
          mint.url,
          `a payment cost ${count(feeSats, 'sat')} after a quote of ${quoted}`,
        );
      }
      if (terms.clearsSats) {
        store.setFact(FEE_OWED, feeOwed(store) - terms.clearsSats);
        lessenDoubt(store, this.#id, terms.clearsSats);
        returnUnspentFee(store, terms.clearsSats - sats - feeSats, at);
      }
      transfers.update(this.#id, { state: 'done', feeSats, attempt: undefined, reason: undefined });
    });
    log.info(`Paid ${count(sats, 'sat')} over Lightning, with ${count(feeSats, 'sat')} in fees.`);
  }
}
