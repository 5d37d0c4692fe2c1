import * as z from 'zod/mini';
import { catch as withFallback } from 'zod/mini';
import { parseJson } from '../platform/text.ts';
import type { Usage } from '../protocol/job.ts';

export const TOKEN_KINDS = [
  'inputTokens',
  'outputTokens',
  'reasoningTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
] as const;

/** The kinds do not overlap: input leaves out cached tokens, and output leaves out reasoning. */
export type Tokens = Pick<Usage, (typeof TOKEN_KINDS)[number]>;

const BYTES_PER_TOKEN = 4;
/** A model may work unseen: it reasons, runs in the background, or answers only at the end. */
const LEAST_UNCOUNTED_CHARGE = 8192;

/** What counts against a cap. A token read from the cache costs about a tenth of another. */
export function weigh({ cacheReadTokens = 0, ...rest }: Tokens): number {
  const full: Tokens = rest;
  return TOKEN_KINDS.reduce(
    (sum, kind) => sum + (full[kind] ?? 0),
    Math.ceil(cacheReadTokens / 10),
  );
}

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) =>
  withFallback(z.optional(schema), undefined);
export const tokenCount = lenient(z.int().check(z.gte(0)));
export const modelName = lenient(z.string().check(z.regex(/^[!-~]{1,128}$/)));
const details = lenient(z.object({ cached_tokens: tokenCount, reasoning_tokens: tokenCount }));
const replyShape = {
  model: modelName,
  usage: lenient(
    z.object({
      input_tokens: tokenCount,
      output_tokens: tokenCount,
      cache_read_input_tokens: tokenCount,
      cache_creation_input_tokens: tokenCount,
      prompt_tokens: tokenCount,
      completion_tokens: tokenCount,
      input_tokens_details: details,
      output_tokens_details: details,
      prompt_tokens_details: details,
      completion_tokens_details: details,
    }),
  ),
};
const nested = lenient(z.object(replyShape));
const replyEvent = z.object({ ...replyShape, message: nested, response: nested });

/** Counts one reply of the Messages, Responses or Chat Completions API, plain or streamed. */
export class ReplyMeter {
  model: string | undefined;
  readonly #reported: Tokens = {};
  readonly #requestBytes: number;
  #replyBytes = 0;
  #final = false;

  constructor(requestBytes: number) {
    this.#requestBytes = requestBytes;
  }

  /** Takes a whole plain body, or the data of one event. */
  read(json: string): void {
    this.#replyBytes += json.length;
    if (!json.includes('"usage"')) return;
    const event = replyEvent.safeParse(parseJson(json)).data;
    const { model, usage } = event?.message ?? event?.response ?? event ?? {};
    this.model ??= model;
    if (!usage) return;
    // Only the Messages API's opening event nests its count under `message`.
    this.#final = !event?.message;
    const cached = (usage.input_tokens_details ?? usage.prompt_tokens_details)?.cached_tokens;
    const reasoning = (usage.output_tokens_details ?? usage.completion_tokens_details)
      ?.reasoning_tokens;
    const counts: Tokens = {
      inputTokens: less(usage.input_tokens ?? usage.prompt_tokens, cached),
      outputTokens: less(usage.output_tokens ?? usage.completion_tokens, reasoning),
      reasoningTokens: reasoning,
      cacheReadTokens: usage.cache_read_input_tokens ?? cached,
      cacheWriteTokens: usage.cache_creation_input_tokens,
    };
    for (const kind of TOKEN_KINDS) {
      const tokens = counts[kind];
      if (tokens !== undefined) this.#reported[kind] = Math.max(tokens, this.#reported[kind] ?? 0);
    }
  }

  /** What this reply counts against a cap. */
  charge(): number {
    return Math.max(weigh(this.tokens()), this.#final ? 0 : LEAST_UNCOUNTED_CHARGE);
  }

  /** A job could hang up before the count arrives, so such a reply is estimated from its size. */
  tokens(): Tokens {
    if (this.#final) return this.#reported;
    return {
      inputTokens: Math.ceil(this.#requestBytes / BYTES_PER_TOKEN),
      ...this.#reported,
      outputTokens: Math.ceil(this.#replyBytes / BYTES_PER_TOKEN),
    };
  }
}

function less(whole: number | undefined, part = 0): number | undefined {
  return whole === undefined ? undefined : Math.max(0, whole - part);
}
