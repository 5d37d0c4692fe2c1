import { randomBytes } from 'node:crypto';
import {
  Amount,
  hashToCurve,
  isP2PKSpendAuthorised,
  MintOperationError as Refusal,
} from '@cashu/cashu-ts';
import { Keyset, type KeysetRecipe, type Output, type Signature } from './keyset.ts';
import { Records } from './records.ts';

export interface Input {
  amount: number;
  id: string;
  secret: string;
  C: string;
  witness?: string;
}

export type ProofState = 'UNSPENT' | 'PENDING' | 'SPENT';

export interface MintOptions {
  /** Where the mint keeps its keys and what was spent. Without it, all is forgotten on closing. */
  dir?: string;
  /** For a new mint's first keyset. */
  inputFeePpk?: number;
  seed?: string;
}

export const total = (items: { amount: number }[]) =>
  items.reduce((sum, { amount }) => sum + amount, 0);

const pointOf = ({ secret }: Input) => hashToCurve(Buffer.from(secret)).toHex(true);

/** A Cashu mint for play money. The cryptography and the rules are the real ones. */
export class Mint {
  readonly records: Records;
  readonly keysets: Keyset[];
  /** Entries of its NUT-06 answer that differ from the usual ones, such as limits. */
  statedNuts: Record<number, object> = {};
  #active: Keyset;

  constructor({ dir, inputFeePpk = 0, seed }: MintOptions = {}) {
    this.records = new Records(dir);
    this.keysets = this.#recipes().map((recipe) => new Keyset(recipe));
    this.#active = this.keysets.at(-1) ?? this.rotate({ inputFeePpk, seed });
  }

  get active(): Keyset {
    return this.#active;
  }

  /** Older keysets can still be spent, but sign nothing new. */
  rotate({
    seed = randomBytes(32).toString('hex'),
    inputFeePpk = this.#active.inputFeePpk,
    finalExpiry,
  }: Partial<KeysetRecipe> = {}): Keyset {
    const recipe = { seed, inputFeePpk, finalExpiry };
    this.records.set('keysets', [...this.#recipes(), recipe]);
    this.#active = new Keyset(recipe);
    this.keysets.push(this.#active);
    return this.#active;
  }

  keyset(id: string): Keyset {
    const keyset = this.keysets.find((candidate) => candidate.id === id);
    if (!keyset) throw new Refusal(12001, 'Keyset is not known.');
    return keyset;
  }

  swap(inputs: Input[], outputs: Output[]): Signature[] {
    return this.records.atomically(() => {
      if (this.verify(inputs) !== total(outputs)) {
        throw new Refusal(11005, 'Transaction is not balanced.');
      }
      this.mark(inputs, 'SPENT');
      return this.sign(outputs);
    });
  }

  /** Returns what the inputs are worth after the input fee (NUT-02). */
  verify(inputs: Input[]): number {
    if (new Set(inputs.map(({ secret }) => secret)).size < inputs.length) {
      throw new Refusal(11007, 'Duplicate inputs provided.');
    }
    let feePpk = 0;
    for (const input of inputs) {
      const keyset = this.keyset(input.id);
      if (!keyset.hasSigned(input)) throw new Refusal(10001, 'Proof verification failed.');
      const locked = input.secret.startsWith('[');
      if (locked && !isP2PKSpendAuthorised({ ...input, amount: Amount.from(input.amount) })) {
        throw new Refusal(10001, 'The witness does not open the lock.');
      }
      const state = this.stateOf(pointOf(input));
      if (state === 'SPENT') throw new Refusal(11001, 'Proofs already spent.');
      if (state === 'PENDING') throw new Refusal(11002, 'Proofs are pending.');
      feePpk += keyset.inputFeePpk;
    }
    return total(inputs) - Math.ceil(feePpk / 1000);
  }

  requireSignable(outputs: Output[]): void {
    if (new Set(outputs.map(({ B_ }) => B_)).size < outputs.length) {
      throw new Refusal(11008, 'Duplicate outputs provided.');
    }
    for (const { id, B_ } of outputs) {
      if (this.keyset(id) !== this.#active) throw new Refusal(12002, 'Keyset is inactive.');
      if (this.signatureOf(B_)) throw new Refusal(11003, 'Outputs already signed.');
    }
  }

  sign(outputs: Output[]): Signature[] {
    this.requireSignable(outputs);
    return outputs.map((output) => {
      const signature = this.#active.sign(output);
      this.records.set(`signature ${output.B_}`, signature);
      return signature;
    });
  }

  signatureOf(B_: string): Signature | undefined {
    return this.records.get(`signature ${B_}`);
  }

  mark(inputs: Input[], state: ProofState): void {
    for (const input of inputs) this.records.set(`proof ${pointOf(input)}`, state);
  }

  stateOf(Y: string): ProofState {
    return this.records.get<ProofState>(`proof ${Y}`) ?? 'UNSPENT';
  }

  #recipes(): KeysetRecipe[] {
    return this.records.get<KeysetRecipe[]>('keysets') ?? [];
  }
}
