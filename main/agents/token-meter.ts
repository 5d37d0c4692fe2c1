import * as z from 'zod/mini';
import { catch as withFallback } from 'zod/mini';
import type { Usage } from '../protocol/job.ts';
import type { CallTokens } from './model-meter.ts';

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

export function addTokens(total: Tokens, more: Tokens): void {
  for (const kind of TOKEN_KINDS) {
    if (more[kind] !== undefined) total[kind] = (total[kind] ?? 0) + more[kind];
  }
}

export function billable(tokens: Tokens): CallTokens {
  return {
    input: tokens.inputTokens ?? 0,
    output: (tokens.outputTokens ?? 0) + (tokens.reasoningTokens ?? 0),
    cacheRead: tokens.cacheReadTokens ?? 0,
    cacheWrite: tokens.cacheWriteTokens ?? 0,
  };
}

export const lenient = <Schema extends z.ZodMiniType>(schema: Schema) =>
  withFallback(z.optional(schema), undefined);
export const tokenCount = lenient(z.int().check(z.gte(0)));
export const modelName = lenient(z.string().check(z.regex(/^[!-~]{1,128}$/)));
const details = lenient(
  z.object({
    cached_tokens: tokenCount,
    cache_write_tokens: tokenCount,
    reasoning_tokens: tokenCount,
  }),
);
const usageShape = z.object({
  input_tokens: tokenCount,
  output_tokens: tokenCount,
  cache_read_input_tokens: tokenCount,
  cache_creation_input_tokens: tokenCount,
  cache_creation: lenient(z.object({ ephemeral_1h_input_tokens: tokenCount })),
  prompt_tokens: tokenCount,
  completion_tokens: tokenCount,
  input_tokens_details: details,
  output_tokens_details: details,
  prompt_tokens_details: details,
  completion_tokens_details: details,
});
const geminiUsageShape = z.object({
  promptTokenCount: tokenCount,
  toolUsePromptTokenCount: tokenCount,
  cachedContentTokenCount: tokenCount,
  candidatesTokenCount: tokenCount,
  thoughtsTokenCount: tokenCount,
});
const replyShape = { model: modelName, usage: lenient(usageShape) };
const nested = lenient(z.object(replyShape));
const replyEvent = z.object({
  ...replyShape,
  type: lenient(z.string()),
  message: nested,
  response: nested,
  modelVersion: modelName,
  usageMetadata: lenient(geminiUsageShape),
  candidates: lenient(z.array(z.object({ finishReason: lenient(z.string()) }))),
});

function countsOf(usage: z.output<typeof usageShape>): Tokens {
  const input = usage.input_tokens_details ?? usage.prompt_tokens_details;
  const { cached_tokens: read, cache_write_tokens: written } = input ?? {};
  const reasoning = (usage.output_tokens_details ?? usage.completion_tokens_details)
    ?.reasoning_tokens;
  return {
    inputTokens: less(less(usage.input_tokens ?? usage.prompt_tokens, read), written),
    outputTokens: less(usage.output_tokens ?? usage.completion_tokens, reasoning),
    reasoningTokens: reasoning,
    cacheReadTokens: usage.cache_read_input_tokens ?? read,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? written,
  };
}

function geminiCountsOf(usage: z.output<typeof geminiUsageShape>): Tokens {
  const prompt = less(usage.promptTokenCount, usage.cachedContentTokenCount);
  return {
    inputTokens: prompt === undefined ? undefined : prompt + (usage.toolUsePromptTokenCount ?? 0),
    outputTokens: usage.candidatesTokenCount,
    reasoningTokens: usage.thoughtsTokenCount,
    cacheReadTokens: usage.cachedContentTokenCount,
  };
}

const WRITTEN_BY_MODEL = /^(text|delta|content|partial_json|thinking|arguments|reasoning\w*)$/;
const DEEPEST_TEXT = 8;

/** Leaves out an event's envelope, which can be fifty times the size of its words. */
function writtenLength(value: unknown, key = '', depth = 0): number {
  if (typeof value === 'string') return WRITTEN_BY_MODEL.test(key) ? value.length : 0;
  if (!value || typeof value !== 'object' || depth === DEEPEST_TEXT) return 0;
  const lengths = Object.entries(value).map(([name, inner]) =>
    writtenLength(inner, name, depth + 1),
  );
  return lengths.reduce((sum, length) => sum + length, 0);
}

/** Counts one reply of the Messages, Responses, Chat Completions or Gemini API, plain or streamed. */
export class ReplyMeter {
  model: string | undefined;
  cacheWrite1h: number | undefined;
  /** The reply's last count has come. */
  isFinal = false;
  readonly #reported: Tokens = {};
  readonly #requestBytes: number;
  #written = 0;

  constructor(requestBytes: number) {
    this.#requestBytes = requestBytes;
  }

  /** Takes a whole plain body, or the data of one event. */
  read(json: unknown): void {
    const event = replyEvent.safeParse(json).data;
    if (!event) return;
    // The Responses API says each piece again when it is done.
    if (!event.type?.endsWith('.done')) this.#written += writtenLength(json);
    const opening = event.message?.usage && event.message;
    const { model, usage } = opening ?? event.response ?? event;
    this.model ??= model ?? event.modelVersion;
    if (usage) {
      // The Messages API also gives a count at its start.
      this.isFinal = !opening;
      this.cacheWrite1h ??= usage.cache_creation?.ephemeral_1h_input_tokens;
      this.#note(countsOf(usage));
    } else if (event.usageMetadata) {
      this.isFinal ||= event.candidates?.[0] ? Boolean(event.candidates[0].finishReason) : true;
      this.#note(geminiCountsOf(event.usageMetadata));
    }
  }

  /** What this reply counts against a cap. */
  charge(): number {
    return Math.max(weigh(this.tokens()), this.isFinal ? 0 : LEAST_UNCOUNTED_CHARGE);
  }

  /** A reply can be cut before its count arrives, and is then estimated from its size. */
  tokens(): Tokens {
    if (this.isFinal) return this.#reported;
    const written = Math.ceil(this.#written / BYTES_PER_TOKEN);
    return {
      inputTokens: Math.ceil(this.#requestBytes / BYTES_PER_TOKEN),
      ...this.#reported,
      outputTokens: Math.max(written, this.#reported.outputTokens ?? 0),
    };
  }

  #note(counts: Tokens): void {
    for (const kind of TOKEN_KINDS) {
      const tokens = counts[kind];
      if (tokens !== undefined) this.#reported[kind] = Math.max(tokens, this.#reported[kind] ?? 0);
    }
  }
}

function less(whole: number | undefined, part = 0): number | undefined {
  return whole === undefined ? undefined : Math.max(0, whole - part);
}
