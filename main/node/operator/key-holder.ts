import { existsSync } from 'node:fs';
import type { Home } from '../../home/home.ts';
import { type Keys, pubkeyOf, unlockHome } from '../../home/keys.ts';
import { vaultFileOf } from '../../home/vault/vault-file.ts';
import { createSigner } from '../../protocol/events.ts';
import type { Keychain } from '../../platform/keychain.ts';

/** The live seat's keys. They stay in this process, so that a restart of the seat asks nothing. */
export class KeyHolder {
  readonly #home: Home;
  readonly #keychain: Keychain | undefined;
  #known: Keys | undefined;

  constructor(home: Home, keychain?: Keychain) {
    this.#home = home;
    this.#keychain = keychain;
  }

  /** Throws `locked` when nothing but the passphrase opens the home, and none is given. */
  async keys(passphrase?: string): Promise<Keys> {
    if (this.#known && this.#isStillTheKey(this.#known)) return this.#known;
    return (this.#known = await unlockHome(this.#home, {
      keychain: this.#keychain,
      passphrase: passphrase === undefined ? undefined : async () => passphrase,
    }));
  }

  /** Nothing but the passphrase, or the keychain, opens the home. */
  isProtected(): boolean {
    return !existsSync(this.#home.keyFile) && existsSync(vaultFileOf(this.#home));
  }

  /** Checks the passphrase even when the keys are known, or the keychain would give them. */
  async unlock(passphrase: string): Promise<void> {
    const keys = await unlockHome(this.#home, { passphrase: async () => passphrase });
    // This also leaves them with a keychain that did not have them.
    this.#known = this.#keychain ? await this.keys(passphrase) : keys;
  }

  forget(): void {
    this.#known = undefined;
  }

  #isStillTheKey({ secretKey }: Keys): boolean {
    // A plain file costs nothing to read again, and its opening also completes a protection.
    if (existsSync(this.#home.keyFile)) return false;
    return pubkeyOf(this.#home) === createSigner(secretKey).pubkey;
  }
}
