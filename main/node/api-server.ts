import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { explain, type Reason, reasonOf } from '../platform/problem.ts';
import { connectToHome, listenOnHome } from '../api/socket.ts';
import { serveOver, type Session } from '../api/stream-server.ts';
import type { Home } from '../home/home.ts';
import { lockHome } from '../home/lock.ts';

const COMMAND_PATIENCE_MS = 15_000;
const RETRY_MS = 100;
const GOODBYE_MS = 1000;

export const STOPPED: Reason = { code: 'stopped', sentence: 'The seat has stopped.' };

/** Unlike the store's lock, this one is kept while the seat restarts, so that nobody slips in. */
const lockApi = (home: Home) => lockHome({ ...home, lockFile: join(home.dir, 'api.lock') });

/** A command soon lets go of a home, and a running seat does not. */
async function lockAfterCommands(home: Home): Promise<() => void> {
  for (const deadline = Date.now() + COMMAND_PATIENCE_MS; ; await sleep(RETRY_MS)) {
    try {
      return lockApi(home);
    } catch (error) {
      if (reasonOf(error).code !== 'home_in_use' || Date.now() > deadline) throw error;
      const other = await connectToHome(home.dir);
      await other?.close();
      if (other && other.node.holder !== 'command') throw error;
    }
  }
}

/** Holds one home at a time, and serves the API on its socket. */
export class ApiServer {
  readonly #newSession: (closed: Promise<Reason>) => Session;
  /** For each client, the way to send it away, and when it has gone. */
  readonly #clients = new Set<{ dismiss(): void; gone: Promise<void> }>();
  #held: { dir: string; unlock(): void; stopListening(): void } | undefined;
  #refusing = false;
  /** Why there is no socket, as on a file system that has none. The seat works without one. */
  warning: string | undefined;

  constructor(newSession: (closed: Promise<Reason>) => Session) {
    this.#newSession = newSession;
  }

  /** Lets go of any other home. Throws `home_in_use` if another process holds this one. */
  async hold(home: Home, { wait = true } = {}): Promise<void> {
    if (this.#held?.dir === home.dir) return;
    await this.release();
    const unlock = wait ? await lockAfterCommands(home) : lockApi(home);
    const held = { dir: home.dir, unlock, stopListening() {} };
    this.#held = held;
    try {
      held.stopListening = await listenOnHome(home.dir, (socket) => this.#admit(socket));
    } catch (error) {
      this.warning = `No other program can operate this seat. ${explain(reasonOf(error))}`;
    }
  }

  /** Waits until no client is connected, and lets no other in afterwards. */
  async closeWhenUnused(): Promise<void> {
    while (this.#clients.size > 0) await Promise.all([...this.#clients].map(({ gone }) => gone));
    this.#refusing = true;
  }

  /** The home is free before a client hears of it, so that the client can take it at once. */
  async release(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    this.warning = undefined;
    try {
      held?.stopListening();
    } finally {
      held?.unlock();
    }
    for (const client of this.#clients) client.dismiss();
    await Promise.all([...this.#clients].map(({ gone }) => gone));
  }

  #admit(socket: Socket): void {
    if (this.#refusing || !this.#held) return void socket.destroy();
    const closed = Promise.withResolvers<Reason>();
    const client = {
      gone: new Promise<void>((resolve) => socket.once('close', () => resolve())),
      dismiss() {
        closed.resolve(STOPPED);
        setTimeout(() => socket.destroy(), GOODBYE_MS).unref();
      },
    };
    this.#clients.add(client);
    socket.once('close', () => this.#clients.delete(client));
    void serveOver({ input: socket, output: socket }, this.#newSession(closed.promise));
  }
}
