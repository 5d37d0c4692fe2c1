import { setTimeout as sleep } from 'node:timers/promises';
import { Problem, reasonOf } from '../platform/problem.ts';
import type { Client } from '../api/client.ts';
import type { LocalNode } from '../api/local-seat.ts';
import { connectToHome } from '../api/socket.ts';
import { Passphrases } from './passphrases.ts';

const TRIES_AT_A_TERMINAL = 3;
const HOME_PATIENCE_MS = 15_000;
const RETRY_MS = 50;

export interface GlobalFlags {
  json?: boolean;
  passphraseFd?: number;
  nonInteractive?: boolean;
}

type Work<T> = (client: Client) => Promise<T>;

/** What every command is given: a way to the node, and the terminal. */
export class CommandContext {
  readonly homeDir: string;
  readonly json: boolean;
  readonly passphrases: Passphrases;
  /** Loaded only when no node is running. */
  readonly localNode: () => Promise<LocalNode>;
  readonly #flags: GlobalFlags;

  constructor(homeDir: string, flags: GlobalFlags, localNode: () => Promise<LocalNode>) {
    this.homeDir = homeDir;
    this.json = flags.json ?? false;
    this.passphrases = new Passphrases(flags.passphraseFd);
    this.localNode = localNode;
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

  /** For requests that need no open seat. With none running, the home stays free for others. */
  async withRecords<T>(work: Work<T>): Promise<T> {
    const running = await connectToHome(this.homeDir);
    return using(running ?? (await this.localNode()).openForReading(this.homeDir), work);
  }

  /** With no seat running, this process holds the home and serves it until `work` ends. */
  async withHome<T>(work: Work<T>): Promise<T> {
    return using(await this.#connectOrHold(), work);
  }

  /**
   * The same, with the seat open. It is not started, so it contacts nothing unless `work` does. The
   * passphrase is asked for when a request needs it.
   */
  withSeat<T>(work: Work<T>): Promise<T> {
    return this.withHome(async (client) => work(await this.openSeat(client)));
  }

  async openSeat(client: Client): Promise<Client> {
    const unlocking: Client = {
      ...client,
      request: (name, ...input) =>
        client.request(name, ...input).catch(async (error: unknown) => {
          if (reasonOf(error).code !== 'locked') throw error;
          await this.unlock(client);
          return client.request(name, ...input);
        }),
    };
    for (const warning of (await unlocking.request('openSeat')).warnings) this.note(warning);
    return unlocking;
  }

  /** Gives a home that has never held a seat a new key. */
  async ensureSeat(client: Client): Promise<void> {
    if ((await client.request('keyStatus')).hasSeat) return;
    await client.request('createSeat');
    this.note(`Created a new seat in ${this.homeDir}. Back it up with "boxseat export FILE".`);
  }

  /** Asks for the seat's passphrase if it has one, ahead of a question about another. */
  async unlockIfProtected(client: Client): Promise<void> {
    const { passphrase, plainKeyFile } = await client.request('keyStatus');
    if (passphrase && !plainKeyFile) await this.unlock(client);
  }

  async unlock(client: Client): Promise<void> {
    const hasFd = this.#flags.passphraseFd !== undefined;
    const mayAsk = !hasFd && process.stdin.isTTY && !this.#flags.nonInteractive;
    if (!hasFd && !mayAsk) {
      throw new Problem('locked', `The seat in ${this.homeDir} is protected by a passphrase.`, {
        fix: 'Enter it in the app or at a terminal, or pass it with --passphrase-fd.',
      });
    }
    for (let tries = 1; ; tries++) {
      try {
        return await client.request(
          'unlock',
          await this.passphrases.existing("The seat's passphrase: "),
        );
      } catch (error) {
        const { code, sentence } = reasonOf(error);
        if (code !== 'wrong_passphrase' || !mayAsk || tries === TRIES_AT_A_TERMINAL) throw error;
        this.note(sentence);
      }
    }
  }

  /**
   * Resolves on Ctrl-C, a termination signal or the terminal closing. Node forgets that `nohup` had
   * the last one ignored, so it is told by what `nohup` also does: no output goes to a terminal.
   */
  interrupted(): Promise<void> {
    const writesToTerminal = process.stdout.isTTY || process.stderr.isTTY;
    return new Promise((resolve) => {
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => resolve());
      process.on('SIGHUP', () => writesToTerminal && resolve());
    });
  }

  /** Between another process taking the home and serving it, there is neither to be had. */
  async #connectOrHold(): Promise<Client> {
    for (const deadline = Date.now() + HOME_PATIENCE_MS; ; await sleep(RETRY_MS)) {
      try {
        const running = await connectToHome(this.homeDir);
        return running ?? (await (await this.localNode()).openForCommand(this.homeDir));
      } catch (error) {
        if (reasonOf(error).code !== 'home_in_use' || Date.now() > deadline) throw error;
      }
    }
  }
}

async function using<T>(client: Client, work: Work<T>): Promise<T> {
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}
