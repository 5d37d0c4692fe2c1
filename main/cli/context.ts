import { existsSync } from 'node:fs';
import { reasonOf } from '../platform/problem.ts';
import type { Home } from '../home/home.ts';
import type { Keys } from '../home/keys.ts';
import type { NodeOptions, SellerNode } from '../node/node.ts';
import type { Store } from '../home/store/store.ts';
import type { Passphrases } from './passphrases.ts';

const TRIES_AT_A_TERMINAL = 3;

interface Flags {
  json?: boolean;
  passphraseFd?: number;
  nonInteractive?: boolean;
}

/** What every command is given. Heavy parts load only when a command asks for them. */
export class CommandContext {
  readonly home: Home;
  readonly json: boolean;
  readonly #flags: Flags;
  #passphrases: Passphrases | undefined;
  #keys: Promise<Keys> | undefined;

  constructor(home: Home, flags: Flags) {
    this.home = home;
    this.json = flags.json ?? false;
    this.#flags = flags;
  }

  /** The command's result, once: `value` with `--json`, else `text`. */
  print(value: unknown, text: string): void {
    process.stdout.write(`${this.json ? JSON.stringify(value, null, 2) : text}\n`);
  }

  /** Progress and warnings go to stderr, so that stdout stays one value. */
  note(text: string): void {
    process.stderr.write(`${text}\n`);
  }

  /** Exits with 2 although a result was printed. */
  fail(): void {
    process.exitCode = 2;
  }

  /** Gives a home that has never held a seat a new key. */
  async ensureSeat(): Promise<void> {
    const { home } = this;
    if ((await import('../home/keys.ts')).holdsSeat(home)) return;
    (await import('../home/key.ts')).createKey(home);
    this.note(`Created a new seat in ${home.dir}. Back it up with "boxseat export FILE".`);
  }

  /** Needs no passphrase. */
  async pubkey(): Promise<string> {
    return (await import('../home/keys.ts')).pubkeyOf(this.home);
  }

  keys(): Promise<Keys> {
    return (this.#keys ??= this.#unlock());
  }

  async passphrase(question: string): Promise<string> {
    return (await this.#passphraseSource()).existing(question);
  }

  async newPassphrase(question = 'Choose a passphrase: '): Promise<string> {
    return (await this.#passphraseSource()).chosen(question);
  }

  async #passphraseSource(): Promise<Passphrases> {
    const { Passphrases } = await import('./passphrases.ts');
    return (this.#passphrases ??= new Passphrases(this.#flags.passphraseFd));
  }

  async #unlock(): Promise<Keys> {
    const { unlockHome } = await import('../home/keys.ts');
    const hasFd = this.#flags.passphraseFd !== undefined;
    const mayAsk = !hasFd && process.stdin.isTTY && !this.#flags.nonInteractive;
    const ask = () => this.passphrase("The seat's passphrase: ");
    for (let tries = 1; ; tries++) {
      try {
        return await unlockHome(this.home, { passphrase: hasFd || mayAsk ? ask : undefined });
      } catch (error) {
        const { code, sentence } = reasonOf(error);
        if (code !== 'wrong_passphrase' || !mayAsk || tries === TRIES_AT_A_TERMINAL) throw error;
        this.note(sentence);
      }
    }
  }

  /** For a small write beside a running seat, whose store is then never upgraded under it. */
  async withStore<T>(work: (store: Store) => T | Promise<T>): Promise<T> {
    const { Store } = await import('../home/store/store.ts');
    const { lockHome } = await import('../home/lock.ts');
    const { storeFile } = this.home;
    let release: (() => void) | undefined;
    try {
      release = lockHome(this.home);
    } catch (error) {
      if (reasonOf(error).code !== 'home_in_use') throw error;
      new Store(storeFile, { readOnly: true }).close();
    }
    let store: Store | undefined;
    try {
      store = new Store(storeFile);
      return await work(store);
    } finally {
      store?.close();
      release?.();
    }
  }

  /** Works beside a running seat. A home that has recorded nothing reads as an empty store. */
  async withReadOnlyStore<T>(read: (store: Store) => T | Promise<T>): Promise<T> {
    const { Store } = await import('../home/store/store.ts');
    const { storeFile } = this.home;
    const store = existsSync(storeFile)
      ? new Store(storeFile, { readOnly: true })
      : new Store(':memory:');
    try {
      return await read(store);
    } finally {
      store.close();
    }
  }

  /** Holds the home. The node is not started, so it contacts nothing unless `work` does. */
  async withNode<T>(
    work: (node: SellerNode) => Promise<T>,
    options?: Partial<NodeOptions>,
  ): Promise<T> {
    const { openNode } = await import('../node/node.ts');
    const node = await openNode({ home: this.home, keys: await this.keys(), ...options });
    try {
      // A node that logs to the terminal gives its warnings there.
      if (!options?.logTo) for (const warning of node.warnings) this.note(warning);
      return await work(node);
    } finally {
      await node.stop();
    }
  }

  /** Resolves on Ctrl-C, a termination signal or the terminal closing. */
  interrupted(): Promise<void> {
    return new Promise((resolve) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
    });
  }
}
