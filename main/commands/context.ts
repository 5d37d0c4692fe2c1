import { existsSync } from 'node:fs';
import type { Home } from '../config/home.ts';
import type { Keys } from '../node/keys.ts';
import type { NodeOptions, SellerNode } from '../node/node.ts';
import type { Store } from '../store/store.ts';

/** What every command is given. Heavy parts load only when a command asks for them. */
export class CommandContext {
  readonly home: Home;
  readonly json: boolean;
  readonly passphraseFd: number | undefined;

  constructor(home: Home, flags: { json?: boolean; passphraseFd?: number }) {
    this.home = home;
    this.json = flags.json ?? false;
    this.passphraseFd = flags.passphraseFd;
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
    if (existsSync(home.keyFile) || existsSync(home.storeFile)) return;
    (await import('../config/key.ts')).createKey(home);
    this.note(`Created a new seat in ${home.dir}. Back it up with "boxseat export FILE".`);
  }

  async keys(): Promise<Keys> {
    return (await import('../node/keys.ts')).plainKeys(this.home);
  }

  /** Works beside a running seat. A home that has recorded nothing reads as an empty store. */
  async withReadOnlyStore<T>(read: (store: Store) => T | Promise<T>): Promise<T> {
    const { Store } = await import('../store/store.ts');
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
