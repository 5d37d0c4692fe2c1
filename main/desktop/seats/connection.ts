import type { Cancel, Clock } from '../../platform/clock.ts';
import { Listeners } from '../../platform/listeners.ts';
import { Problem, problemFrom, type Reason, reasonOf } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import type { Client } from '../../api/client.ts';
import type { ApiEvent } from '../../api/events.ts';

/** `signal` is aborted when the attempt, or the connection that it made, is no longer wanted. */
export type Connect = (signal: AbortSignal) => Promise<Client>;

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
// Only the operator can mend these, and repeated failed logins get an address banned.
const NOT_RETRIED = [
  'host_key_unknown',
  'host_key_changed',
  'login_refused',
  'no_boxseat',
  'no_ssh',
  'bad_host',
  'bad_path',
  'version_mismatch',
];

/** A connection to one seat, made again whenever it is lost. A request is never sent twice. */
export class SeatConnection {
  readonly #connect: Connect;
  readonly #clock: Clock;
  readonly #changes = new Listeners();
  readonly #events = new Listeners<ApiEvent>();
  #attempt = new AbortController();
  #cancelRetry: Cancel | undefined;
  #failures = 0;

  client: Client | undefined;
  /** Why there is no client. It stays while the next attempt runs. */
  reason: Reason | undefined;

  readonly onChange = this.#changes.add;
  readonly onEvent = this.#events.add;

  constructor(connect: Connect, clock: Clock) {
    this.#connect = connect;
    this.#clock = clock;
  }

  get retries(): boolean {
    return !NOT_RETRIED.includes(this.reason?.code ?? '');
  }

  /** Never rejects: a failure becomes `reason`. */
  async open(connect = this.#connect): Promise<void> {
    if (this.client) return;
    this.#stopTrying();
    const { signal } = (this.#attempt = new AbortController());
    try {
      const client = await connect(signal);
      if (signal.aborted) return await client.close();
      this.#adopt(client, signal);
    } catch (error) {
      if (!signal.aborted) this.#lost(reasonOf(error));
    }
  }

  readonly request: Client['request'] = async (name, ...input) => {
    const { client } = this;
    if (!client) {
      const sentence = this.reason?.sentence ?? 'The seat is not connected yet.';
      throw problemFrom({ code: 'not_connected', sentence });
    }
    try {
      return await client.request(name, ...input);
    } catch (error) {
      if (reasonOf(error).code !== 'disconnected') throw error;
      throw new Problem('disconnected', 'The connection was lost before the seat answered.', {
        fix: 'It may have done what you asked, so look before you repeat it.',
      });
    }
  };

  async close(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    this.#stopTrying();
    await client?.close();
  }

  #adopt(client: Client, signal: AbortSignal): void {
    this.client = client;
    this.reason = undefined;
    const since = this.#clock.now();
    client.onEvent((event) => signal.aborted || this.#events.emit(event));
    void client.closed.then((reason) => {
      if (signal.aborted) return;
      if (this.#clock.now() - since > LONGEST_RETRY_MS) this.#failures = 0;
      this.#lost(reason);
    });
    this.#changes.emit();
  }

  #lost({ code, sentence, fix }: Reason): void {
    this.client = undefined;
    // Another computer may have sent anything in their place.
    const asText = (words: unknown) => oneLine(typeof words === 'string' ? words : '', 500);
    this.reason = { code, sentence: asText(sentence), fix: asText(fix) };
    this.#stopTrying();
    if (this.retries) {
      const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
      this.#cancelRetry = this.#clock.after(delay, () => void this.open());
    }
    this.#changes.emit();
  }

  #stopTrying(): void {
    this.#cancelRetry?.();
    this.#attempt.abort();
  }
}
