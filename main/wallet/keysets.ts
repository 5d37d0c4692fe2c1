import { getKeysetIdInt, type HasKeysetKeys, Keyset as CashuKeyset } from '@cashu/cashu-ts';
import { unixNow } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import type { Context } from './context.ts';
import { isTrustedMint, isUsableKeyset, rememberMint } from './known-mints.ts';
import { MintApi } from './mint-api.ts';

const MOST_KEYSETS = 200;
const SHORT_ID_LENGTH = 16;
const EXPIRES_SOON_SECS = 30 * 86_400;

export interface Keyset {
  id: string;
  /** Keysets with the same derivation get the same secrets from the seed. */
  derivation: string;
  active: number;
  feePpk: number;
  expiry: number | null;
  keys: string | null;
  restored: number;
}

/** One mint, with what we have stored of its sat keysets. */
export class KnownMint {
  readonly url: string;
  readonly api: MintApi;
  readonly #context: Context;
  readonly #trusted: boolean;

  constructor(context: Context, url: string) {
    const { store, config, clock, signal } = context;
    this.url = url;
    this.#context = context;
    this.#trusted = isTrustedMint(store, config(), url);
    this.api = new MintApi(url, { clock, signal, publicOnly: !this.#trusted });
  }

  keysets(): Keyset[] {
    return this.#context.store.all(
      `SELECT id, derivation, active, fee_ppk AS feePpk, expiry, keys, restored
       FROM wallet_keysets WHERE mint = ? ORDER BY active DESC, fee_ppk, id DESC`,
      this.url,
    );
  }

  async refresh(): Promise<void> {
    const { store } = this.#context;
    const { keysets } = await this.api.ask((client) => client.getKeySets());
    const usable = keysets.filter(isUsableKeyset);
    if (usable.length > MOST_KEYSETS) throw this.#unfit(`lists over ${MOST_KEYSETS} keysets`);
    store.transaction(() => {
      rememberMint(store, this.url, this.#trusted);
      store.run('UPDATE wallet_keysets SET active = 0 WHERE mint = ?', this.url);
      for (const { id, active, input_fee_ppk, final_expiry } of usable) {
        const derivation = id.length > SHORT_ID_LENGTH ? id : String(getKeysetIdInt(id));
        this.#refuseBorrowed(derivation);
        store.run(
          `INSERT INTO wallet_keysets (mint, id, derivation, active, fee_ppk, expiry)
           VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
             active = excluded.active, fee_ppk = excluded.fee_ppk, expiry = excluded.expiry`,
          this.url,
          id,
          derivation,
          Number(Boolean(active)),
          input_fee_ppk ?? 0,
          final_expiry || null,
        );
      }
    });
  }

  unexpiredKeysets(): Keyset[] {
    const now = unixNow(this.#context.clock);
    return this.keysets().filter(({ expiry }) => expiry === null || expiry > now);
  }

  /** The cheapest keyset that signs, and is not about to expire if another will do. */
  signing(): Keyset | undefined {
    const soon = unixNow(this.#context.clock) + EXPIRES_SOON_SECS;
    const active = this.unexpiredKeysets().filter((keyset) => keyset.active);
    return active.find(({ expiry }) => expiry === null || expiry > soon) ?? active[0];
  }

  async active(): Promise<Keyset> {
    if (!this.signing()) await this.refresh();
    const keyset = this.signing();
    if (!keyset) throw this.#unfit('has no active keyset for sats');
    return keyset;
  }

  /** Tokens shorten an id to its first eight bytes. */
  async find(id: string): Promise<Keyset | undefined> {
    const lookUp = () =>
      this.keysets().find((one) => one.id === id || one.id.slice(0, SHORT_ID_LENGTH) === id);
    if (!lookUp()) await this.refresh();
    return lookUp();
  }

  async get(id: string): Promise<Keyset> {
    const keyset = await this.find(id);
    if (!keyset) throw this.#unfit('used a keyset that it does not list');
    return keyset;
  }

  /** The keys must hash to the id, or the mint could give us keys of our own to track us by. */
  async keysOf(id: string): Promise<HasKeysetKeys> {
    const keyset = await this.get(id);
    if (keyset.keys) return { id, keys: JSON.parse(keyset.keys) as HasKeysetKeys['keys'] };
    const { keysets } = await this.api.ask((client) => client.getKeys(id));
    const keys = keysets.find((one) => one.id === id)?.keys ?? {};
    const terms = { input_fee_ppk: keyset.feePpk, final_expiry: keyset.expiry ?? undefined };
    if (!CashuKeyset.verifyKeysetId({ id, unit: 'sat', keys, ...terms })) {
      throw this.#unfit('gave keys that do not match their keyset');
    }
    const sql = 'UPDATE wallet_keysets SET keys = ? WHERE mint = ? AND id = ?';
    this.#context.store.run(sql, JSON.stringify(keys), this.url, id);
    return { id, keys };
  }

  nextCounter({ derivation }: Keyset): number {
    const sql = 'SELECT next FROM wallet_counters WHERE derivation = ?';
    return this.#context.store.get<{ next: number }>(sql, derivation)?.next ?? 0;
  }

  setNextCounter({ derivation }: Keyset, next: number): void {
    this.#context.store.run(
      'INSERT OR REPLACE INTO wallet_counters VALUES (?, ?)',
      derivation,
      next,
    );
  }

  /** A mint that copies another's derivation would be shown the secrets of our ecash there. */
  #refuseBorrowed(derivation: string): void {
    const sql = 'SELECT 1 FROM wallet_keysets WHERE derivation = ? AND mint != ?';
    const isNew = !this.keysets().some((keyset) => keyset.derivation === derivation);
    if (!this.#trusted && isNew && this.#context.store.get(sql, derivation, this.url)) {
      throw this.#unfit("uses another mint's keyset, which could expose your ecash there");
    }
  }

  #unfit(fault: string): Problem {
    return new Problem('mint_unfit', `The mint at ${this.api.host} ${fault}.`);
  }
}
