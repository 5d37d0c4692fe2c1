import type { Filter } from 'nostr-tools/filter';
import type { WebSocket } from 'ws';
import { messageOf } from '../../platform/problem.ts';
import { parseJson } from '../../platform/text.ts';
import { randomHex } from '../../protocol/hashes.ts';
import type { Interceptors } from '../interceptors.ts';

const PING_INTERVAL_MS = 30_000;
const MISSED_PINGS = 3;
const LARGEST_BACKLOG_BYTES = 256 * 1024 * 1024;

export interface Frame {
  /** `in` is towards the relay. */
  direction: 'in' | 'out';
  message: unknown[];
  /** Absent before sign-in. */
  pubkey?: string;
}

/** One socket. */
export class Client {
  readonly #socket: WebSocket;
  readonly #interceptors: Interceptors<Frame>;
  readonly subscriptions = new Map<string, Filter[]>();
  challenge: string | undefined;
  pubkey: string | undefined;

  constructor(
    socket: WebSocket,
    interceptors: Interceptors<Frame>,
    onMessage: (message: unknown[]) => void,
  ) {
    this.#socket = socket;
    this.#interceptors = interceptors;
    let missed = 0;
    const pinger = setInterval(() => {
      if (missed++ < MISSED_PINGS) socket.ping();
      else this.drop();
    }, PING_INTERVAL_MS);
    socket.on('pong', () => (missed = 0));
    socket.on('close', () => clearInterval(pinger));
    // ws has already begun to close the socket, with the fitting code.
    socket.on('error', () => {});
    socket.on('message', (data: Buffer) => {
      const message = parseJson(data.toString());
      if (!Array.isArray(message)) return this.send('NOTICE', 'invalid: not a JSON array');
      try {
        this.#carry('in', message, onMessage);
      } catch (error) {
        // The app shares this process, and a full disk must not end it.
        this.send('NOTICE', `error: ${messageOf(error)}`);
      }
    });
  }

  #carry(direction: Frame['direction'], message: unknown[], to: (message: unknown[]) => void) {
    this.#interceptors.run({ direction, message, pubkey: this.pubkey }, (frame) => {
      if (this.#socket.readyState === this.#socket.OPEN) to(frame.message);
    });
  }

  send(...message: unknown[]): void {
    if (this.#socket.bufferedAmount > LARGEST_BACKLOG_BYTES) this.drop();
    this.#carry('out', message, (passed) => this.#socket.send(JSON.stringify(passed)));
  }

  askToSignIn(): void {
    this.subscriptions.clear();
    this.pubkey = undefined;
    this.challenge = randomHex();
    this.send('AUTH', this.challenge);
  }

  close(): void {
    this.#socket.close();
  }

  drop(): void {
    this.#socket.terminate();
  }
}
