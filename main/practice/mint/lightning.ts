import { randomUUID } from 'node:crypto';
import { MintOperationError as Refusal, splitAmount } from '@cashu/cashu-ts';
import { decode } from 'light-bolt11-decoder';
import { playInvoice } from './invoice.ts';
import type { Output, Signature } from './keyset.ts';
import { type Input, type Mint, total } from './mint.ts';

const QUOTE_LIFE_SECS = 3600;
const ROUTING_FEE_SATS = 1;

interface Quote {
  quote: string;
  request: string;
  amount: number;
  unit: 'sat';
  state: 'UNPAID' | 'PENDING' | 'PAID' | 'ISSUED';
  expiry: number;
}

interface MeltQuote extends Quote {
  fee_reserve: number;
  change?: Signature[];
}

interface Flight {
  inputs: Input[];
  blanks: Output[];
  worth: number;
}

/** Mint and melt quotes (NUT-04, 05, 08) over a Lightning network that does not exist. */
export class PlayLightning {
  /** What becomes of the next payment. A pending one waits for `land`. */
  outcome: 'PAID' | 'PENDING' | 'UNPAID' = 'PAID';
  readonly #mint: Mint;

  constructor(mint: Mint) {
    this.#mint = mint;
  }

  /** Its invoice counts as paid at once. */
  quoteMint(amount: number): Quote {
    return this.#save('mint', {
      ...newQuote(playInvoice({ sats: amount }), amount),
      state: 'PAID',
    });
  }

  issue(id: string, outputs: Output[]): Signature[] {
    const quote = this.quote('mint', id);
    if (quote.state === 'ISSUED') throw new Refusal(20002, 'Quote has already been issued.');
    if (total(outputs) !== quote.amount) throw new Refusal(11005, 'Transaction is not balanced.');
    this.#save('mint', { ...quote, state: 'ISSUED' });
    return this.#mint.sign(outputs);
  }

  quoteMelt(request: string): MeltQuote {
    const msat = decode(request).sections.find((section) => section.name === 'amount')?.value;
    if (!msat) throw new Refusal(11011, 'Amountless invoice is not supported.');
    const amount = Math.ceil(Number(msat) / 1000);
    const fee_reserve = Math.max(2, Math.ceil(amount / 100));
    return this.#save('melt', { ...newQuote(request, amount), fee_reserve });
  }

  melt(id: string, inputs: Input[], blanks: Output[]): MeltQuote {
    const quote = this.quote<MeltQuote>('melt', id);
    const earlier = this.#mint.records.get<Quote['state']>(`invoice ${quote.request}`);
    if (earlier === 'PAID') throw new Refusal(20006, 'Invoice already paid.');
    if (earlier === 'PENDING') throw new Refusal(20005, 'Quote is pending.');
    if (quote.expiry < Date.now() / 1000) throw new Refusal(20007, 'Quote is expired.');
    const worth = this.#mint.verify(inputs);
    if (worth < quote.amount + quote.fee_reserve) throw new Refusal(11005, 'Not enough inputs.');
    this.#mint.requireSignable(blanks);
    if (this.outcome === 'UNPAID') throw new Refusal(20004, 'Lightning payment failed.');
    this.#mint.records.set(`flight ${id}`, { inputs, blanks, worth } satisfies Flight);
    return this.land(id, this.outcome);
  }

  land(id: string, state: PlayLightning['outcome']): MeltQuote {
    const quote = this.quote<MeltQuote>('melt', id);
    const flight = this.#mint.records.get<Flight>(`flight ${id}`);
    if (!flight) throw new Refusal(20000, 'Nothing was paid for this quote.');
    const proofState = { PAID: 'SPENT', PENDING: 'PENDING', UNPAID: 'UNSPENT' } as const;
    this.#mint.mark(flight.inputs, proofState[state]);
    this.#mint.records.set(`invoice ${quote.request}`, state);
    const unused = flight.worth - quote.amount - ROUTING_FEE_SATS;
    const change = state === 'PAID' ? this.#signChange(unused, flight.blanks) : undefined;
    return this.#save('melt', { ...quote, state, change });
  }

  quote<Kind extends Quote = Quote>(kind: 'mint' | 'melt', id: string): Kind {
    const quote = this.#mint.records.get<Kind>(`${kind} ${id}`);
    if (!quote) throw new Refusal(20000, 'Quote is not known.');
    return quote;
  }

  #signChange(sats: number, blanks: Output[]): Signature[] {
    const amounts = splitAmount(sats, this.#mint.active.keys, undefined, 'desc');
    const outputs = blanks.flatMap(({ B_ }, index) => {
      const amount = amounts[index]?.toNumber();
      return amount ? [{ B_, amount, id: this.#mint.active.id }] : [];
    });
    return this.#mint.sign(outputs);
  }

  #save<Kind extends Quote>(kind: 'mint' | 'melt', quote: Kind): Kind {
    this.#mint.records.set(`${kind} ${quote.quote}`, quote);
    return quote;
  }
}

function newQuote(request: string, amount: number): Quote {
  const expiry = Math.floor(Date.now() / 1000) + QUOTE_LIFE_SECS;
  return { quote: randomUUID(), request, amount, unit: 'sat', state: 'UNPAID', expiry };
}
