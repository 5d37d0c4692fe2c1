import { existsSync } from 'node:fs';
import type { Home } from '../config/home.ts';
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

  /** Holds the home. The node is not started, so it contacts nothing unless `use` does. */
  async withNode<T>(
    use: (node: SellerNode) => Promise<T>,
    options?: Partial<NodeOptions>,
  ): Promise<T> {
    const { openNode } = await import('../node/node.ts');
    const node = await openNode({ home: this.home, ...options });
    try {
      for (const warning of node.warnings) this.note(warning);
      return await use(node);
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
