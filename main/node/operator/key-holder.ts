import { existsSync } from 'node:fs';
import type { Home } from '../../home/home.ts';
import { type Keys, pubkeyOf, unlockHome } from '../../home/keys.ts';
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

  forget(): void {
    this.#known = undefined;
  }

  #isStillTheKey({ secretKey }: Keys): boolean {
    // A plain file costs nothing to read again, and its opening also completes a protection.
    if (existsSync(this.#home.keyFile)) return false;
    return pubkeyOf(this.#home) === createSigner(secretKey).pubkey;
  }
}
