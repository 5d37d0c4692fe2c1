import type { Filter } from 'nostr-tools/filter';
import { WebSocket } from 'ws';
import { type Cancel, type Clock, unixNow } from '../../platform/clock.ts';
import { USER_AGENT } from '../../platform/http.ts';
import { Problem, problemFrom, reasonOf } from '../../platform/problem.ts';
import { proxyAgentFor } from './proxy.ts';
import {
  asEvent,
  LARGEST_EVENT_BYTES,
  type NostrEvent,
  type Signer,
} from '../../protocol/events.ts';
import { asksForSignIn, refusalFrom } from './refusals.ts';

export const ANSWER_TIMEOUT_MS = 10_000;
const AUTH_KIND = 22242;
// NIP-42 is optional, and a relay may challenge only once a request needs it.
const CHALLENGE_WAIT_MS = 2000;
const LARGEST_READ_FRAME_BYTES = 2 * LARGEST_EVENT_BYTES;
// A frame past this ends the socket, and would end every later one. No relay stores such events.
const LARGEST_FRAME_BYTES = 128 * 1024 * 1024;

export interface Request {
  filters: Filter[];
  /** Well-shaped, but not yet verified. */
  onEvent(event: NostrEvent): void;
  onStoredEnd(): void;
  onClosed(problem: Problem): void;
}

export interface SessionOptions {
  url: string;
  signer: Signer;
  clock: Clock;
  /** A relay may challenge again at any time, and then forgets our requests. */
  onSignedIn(): void;
  onEnd(problem: Problem): void;
}

/** One socket to the relay: its sign-in, its requests and the OKs that it owes us. */
export class RelaySession {
  readonly #options: SessionOptions;
  readonly #socket: WebSocket;
  readonly #requests = new Map<string, Request>();
  readonly #awaitingOk = new Map<string, (refusal?: Problem) => void>();
  #requestCount = 0;
  #signIn: { eventId?: string; cancelTimeout: Cancel } | undefined;
  #ended: Problem | undefined;
  lastHeardAt: number;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.lastHeardAt = options.clock.now();
    this.#socket = new WebSocket(options.url, {
      maxPayload: LARGEST_FRAME_BYTES,
      headers: { 'user-agent': USER_AGENT },
      agent: proxyAgentFor(options.url),
      perMessageDeflate: false,
      // One frame per turn of the event loop, so that a burst never freezes the window.
      allowSynchronousEvents: false,
    });
    this.#socket.on('open', () => this.#awaitChallenge());
    this.#socket.on('message', (data: Buffer) => {
      try {
        this.#receive(data);
      } catch (error) {
        // What the frame began is left half done, and a new socket starts everything over.
        this.end(problemFrom(reasonOf(error)));
      }
    });
    this.#socket.on('error', (error: NodeJS.ErrnoException) => {
      this.end(this.#unreachable(error.message || String(error.code)));
    });
    this.#socket.on('close', () => this.end(this.#unreachable('it closed the connection')));
    this.#expectSignIn();
  }

  get signedIn(): boolean {
    return !this.#signIn && !this.#ended;
  }

  /** Resolves only on the relay's OK. */
  publish(event: NostrEvent): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const earlier = this.#awaitingOk.get(event.id);
      const settle = (refusal?: Problem) => {
        cancelTimeout();
        earlier?.(refusal);
        this.#awaitingOk.delete(event.id);
        if (refusal) reject(refusal);
        else resolve();
      };
      const cancelTimeout = this.#options.clock.after(ANSWER_TIMEOUT_MS, () => settle(noAnswer()));
      this.#awaitingOk.set(event.id, settle);
      this.#send(['EVENT', event]);
    });
  }

  request(request: Request): Cancel {
    const id = `r${++this.#requestCount}`;
    this.#requests.set(id, request);
    this.#send(['REQ', id, ...request.filters]);
    return () => {
      if (this.#requests.delete(id) && this.signedIn) this.#send(['CLOSE', id]);
    };
  }

  end(problem: Problem): void {
    if (this.#ended) return;
    this.#ended = problem;
    this.#signIn?.cancelTimeout();
    this.#socket.terminate();
    this.#options.onEnd(problem);
    for (const settle of this.#awaitingOk.values()) settle(problem);
    for (const id of this.#requests.keys()) this.#closeRequest(id, problem);
  }

  #receive(data: Buffer): void {
    if (this.#ended) return;
    this.lastHeardAt = this.#options.clock.now();
    if (data.length > LARGEST_READ_FRAME_BYTES) return;
    const [type, first, second, third] = readFrame(data);
    if (typeof first !== 'string') return;
    if (type === 'EVENT') {
      const event = asEvent(second);
      if (event) this.#requests.get(first)?.onEvent(event);
    } else if (type === 'OK') this.#onOk(first, second === true, textOf(third));
    else if (type === 'EOSE') this.#requests.get(first)?.onStoredEnd();
    else if (type === 'CLOSED') this.#onClosed(first, textOf(second));
    else if (type === 'AUTH') this.#answerChallenge(first);
    else if (type === 'NOTICE' && first.startsWith('rate-limited:')) {
      // The notice names no event. Sending one twice is harmless, so all of them try again.
      for (const settle of this.#awaitingOk.values()) settle(refusalFrom(first));
    }
  }

  #onOk(eventId: string, accepted: boolean, text: string): void {
    if (eventId === this.#signIn?.eventId) {
      if (!accepted) return this.end(refusalFrom(text));
      return this.#becomeReady();
    }
    const settle = this.#awaitingOk.get(eventId);
    if (!settle) return;
    if (accepted || text.startsWith('duplicate:')) return settle();
    settle(refusalFrom(text));
    this.#endIfSignedOut(text);
  }

  #onClosed(requestId: string, text: string): void {
    if (!this.#requests.has(requestId)) return;
    this.#closeRequest(requestId, refusalFrom(text));
    this.#endIfSignedOut(text);
  }

  // The relay has forgotten us without a new challenge. Only a new socket brings one.
  #endIfSignedOut(text: string): void {
    if (this.signedIn && asksForSignIn(text)) this.end(refusalFrom(text));
  }

  #closeRequest(id: string, problem: Problem): void {
    const request = this.#requests.get(id);
    this.#requests.delete(id);
    request?.onClosed(problem);
  }

  #answerChallenge(challenge: string): void {
    const { signer, clock, url } = this.#options;
    if (challenge.length > 1024) return this.end(this.#unreachable('its challenge is too long'));
    const tags = [
      ['relay', url],
      ['challenge', challenge],
    ];
    const answer = signer.sign({ kind: AUTH_KIND, created_at: unixNow(clock), tags, content: '' });
    this.#expectSignIn(answer.id);
    this.#send(['AUTH', answer]);
  }

  #awaitChallenge(): void {
    this.#signIn?.cancelTimeout();
    const goOn = () => this.#becomeReady();
    this.#signIn = { cancelTimeout: this.#options.clock.after(CHALLENGE_WAIT_MS, goOn) };
  }

  #becomeReady(): void {
    this.#signIn?.cancelTimeout();
    this.#signIn = undefined;
    this.#options.onSignedIn();
  }

  #expectSignIn(eventId?: string): void {
    this.#signIn?.cancelTimeout();
    const silence = eventId ? 'it did not answer our sign-in' : 'it did not answer';
    const giveUp = () => this.end(this.#unreachable(silence));
    this.#signIn = { eventId, cancelTimeout: this.#options.clock.after(ANSWER_TIMEOUT_MS, giveUp) };
  }

  #send(frame: unknown[]): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(frame));
  }

  #unreachable(cause: string): Problem {
    return new Problem('relay_down', `Cannot reach the relay ${this.#options.url}: ${cause}.`, {
      fix: 'Check your connection, and relay_url in config.toml.',
    });
  }
}

export function noAnswer(): Problem {
  return new Problem('no_answer', 'The relay did not answer within 10 seconds.');
}

function readFrame(data: Buffer): unknown[] {
  try {
    const frame: unknown = JSON.parse(data.toString());
    return Array.isArray(frame) ? frame : [];
  } catch {
    return [];
  }
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
