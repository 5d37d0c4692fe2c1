import type { Clock } from '../platform/clock.ts';
import { send } from '../platform/http.ts';
import { messageOf } from '../platform/problem.ts';
import { parseJson } from '../platform/text.ts';
import { keyHeaders } from './model-apis.ts';
import type { CallEnd } from './model-meter.ts';
import type { Provider } from './providers.ts';
import { type Exchange, hideKey, isEventStream, plainHeaders, relay, sendError } from './relay.ts';
import { type CallEnding, EndingReader, retryAfterMs } from './reply-ending.ts';
import { billable, ReplyMeter, type Tokens } from './token-meter.ts';

// Nothing that picks an organisation or a project passes, nor anything that names the account.
const REQUEST_HEADERS =
  /^(accept|content-(type|encoding)|user-agent|anthropic-(version|beta)|openai-beta|originator|idempotency-key|(session|thread)[-_]id|x-(app|goog-api-client|client-request-id)|x-(stainless|codex|openai|claude-code|session)-.*)$/;
const REPLY_HEADERS =
  /^(content-type|cache-control|retry-after(-ms)?|x-should-retry|(x-)?request-id|(anthropic|x)-ratelimit-.*|x-codex-.*|x-reasoning-included|openai-(model|version|processing-ms))$/;

/** One request to a provider, and what is known of it so far. */
export class ModelCall {
  readonly #provider: Provider;
  readonly #body: Buffer;
  readonly #clock: Clock;
  readonly #meter: ReplyMeter;
  readonly #reader = new EndingReader();
  #status: number | undefined;
  #headers: Record<string, string> = {};
  #errorBody = '';
  #unreachable: string | undefined;
  #whole = false;

  constructor(provider: Provider, body: Buffer, clock: Clock) {
    this.#provider = provider;
    this.#body = body;
    this.#clock = clock;
    this.#meter = new ReplyMeter(body.length);
  }

  /** Rejects if the reply broke off, so that the job sees it break off too. */
  async forward(path: string, exchange: Exchange): Promise<void> {
    const { request, response, signal } = exchange;
    const { api, baseUrl, key, keyHeader } = this.#provider;
    try {
      const reply = await send(baseUrl + path, {
        method: 'POST',
        headers: {
          ...plainHeaders(request.headers, REQUEST_HEADERS),
          ...keyHeaders(keyHeader, key),
          'accept-encoding': 'identity',
        },
        body: this.#body,
        signal,
        silenceMs: 0,
      });
      this.#status = reply.statusCode;
      this.#headers = plainHeaders(reply.headers);
      await relay(reply, exchange, { key, headers: REPLY_HEADERS, onData: this.#read });
      this.#whole ||= !isEventStream(reply);
    } catch (error) {
      if (response.headersSent || signal.aborted) throw error;
      const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
      this.#unreachable = hideKey(`${new URL(baseUrl).host} cannot be reached: ${cause}`, key);
      sendError(response, 502, api.errorBody(502, this.#unreachable));
    }
  }

  readonly #read = (text: string): void => {
    this.#whole ||= text.trim() === '[DONE]';
    if (this.#failed) this.#errorBody = text;
    // Gemini streams a JSON list when it is not asked for events.
    for (const json of [parseJson(text)].flat()) {
      this.#meter.read(json);
      this.#reader.read(json);
    }
  };

  get #failed(): boolean {
    return this.#status === undefined ? Boolean(this.#unreachable) : this.#status >= 300;
  }

  /** A call that is still under way counts as cut. */
  ending(): CallEnding {
    if (this.#unreachable)
      return { kind: 'error', status: 502, code: '', message: this.#unreachable };
    const ending = this.#reader.ending(this.#status ?? 200, this.#whole || this.#meter.isFinal);
    if (ending.kind !== 'error') return ending;
    return {
      ...ending,
      message: ending.message || this.#errorBody,
      retryAfterMs: retryAfterMs(this.#headers, this.#errorBody, this.#clock.now()),
    };
  }

  /** A call that the provider turned down, or never got, costs nothing. */
  count(askedModel: string | undefined): { tokens: Tokens; weight: number; end: CallEnd } {
    const meter = this.#meter;
    const tokens = this.#failed ? {} : meter.tokens();
    const end: CallEnd = {
      ...billable(tokens),
      ...(meter.cacheWrite1h && { cacheWrite1h: meter.cacheWrite1h }),
      model: meter.model ?? askedModel,
      estimated: !this.#failed && !meter.isFinal,
      status: this.#status,
      replyHeaders: this.#headers,
    };
    return { tokens, weight: this.#failed ? 0 : meter.charge(), end };
  }
}
