import * as z from 'zod/mini';
import { lenient } from './token-meter.ts';

/** How one model call ended. An agent's own account of that cannot be relied on. */
export type CallEnding =
  | { kind: 'finished' | 'tool_call' | 'output_limit' | 'refusal' | 'cut' }
  | { kind: 'error'; status: number; code: string; message: string; retryAfterMs?: number };

type Stop = Exclude<CallEnding['kind'], 'error'>;

const STOPS: [Stop, RegExp][] = [
  ['output_limit', /^(max_tokens|max_output_tokens|length|model_context_window_exceeded)$/i],
  ['refusal', /^(refusal|content_filter|\w*safety|recitation|blocklist|prohibited_content|spii)$/i],
  ['tool_call', /^(tool_use|tool_calls|function_call)$/],
  ['cut', /^(pause_turn|error|incomplete|failed|other|malformed_\w+|unexpected_tool_call)$/i],
];
/** An error inside a stream has no status of its own. */
const STATUS_OF_CODE: [number, RegExp][] = [
  [429, /rate_limit|quota|usage_limit/],
  [400, /invalid|context_length|policy/],
];

const word = lenient(z.string());
const part = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => lenient(z.object(shape));
const parts = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  lenient(z.array(z.object(shape)));
const errorShape = { message: word, type: word, code: lenient(z.union([z.string(), z.int()])) };
const item = { type: word, content: parts({ type: word }) };
const responseShape = {
  status: word,
  incomplete_details: part({ reason: word }),
  output: parts(item),
  error: lenient(z.union([z.object(errorShape), z.string()])),
};
const replyEvent = z.object({
  ...responseShape,
  ...errorShape,
  stop_reason: word,
  delta: part({ stop_reason: word }),
  response: part(responseShape),
  item: part(item),
  choices: parts({
    finish_reason: word,
    delta: part({ refusal: word }),
    message: part({ refusal: word }),
  }),
  candidates: parts({
    finishReason: word,
    content: part({ parts: parts({ functionCall: part({}) }) }),
  }),
  promptFeedback: part({ blockReason: word }),
});

/** Reads the events of one reply, or its whole body, in any of the APIs. */
export class EndingReader {
  #stop: Stop | undefined;
  #error: { message?: string; type?: string; code?: string | number } | undefined;
  #refused = false;
  #callsTool = false;

  read(json: unknown): void {
    const event = replyEvent.safeParse(json).data;
    if (!event) return;
    const response = event.response ?? event;
    const [choice] = event.choices ?? [];
    const [candidate] = event.candidates ?? [];
    const items = [...(response.output ?? []), ...(event.item ? [event.item] : [])];
    const error = response.error ?? (event.type === 'error' ? event : undefined);
    this.#error ??= typeof error === 'string' ? { message: error } : error;
    this.#callsTool ||= Boolean(
      items.some(({ type = '' }) => /^(function|custom_tool)_call$/.test(type)) ||
      candidate?.content?.parts?.some(({ functionCall }) => functionCall),
    );
    this.#refused ||= Boolean(
      items.some(({ content }) => content?.some(({ type }) => type === 'refusal')) ||
      (choice?.delta ?? choice?.message)?.refusal ||
      event.promptFeedback?.blockReason,
    );
    const status = /^(completed|incomplete|failed)$/.exec(response.status ?? '')?.[0];
    const reason =
      (event.delta ?? event).stop_reason ??
      choice?.finish_reason ??
      candidate?.finishReason ??
      response.incomplete_details?.reason ??
      status;
    if (reason) this.#stop = STOPS.find(([, form]) => form.test(reason))?.[0] ?? 'finished';
  }

  /** `whole` is for a reply that gives no reason: whether it is known to have come in full. */
  ending(httpStatus: number, whole: boolean): CallEnding {
    if (this.#error || httpStatus >= 300) {
      const { message = '', type, code } = this.#error ?? {};
      const name = typeof code === 'string' ? code : (type ?? '');
      const implied = STATUS_OF_CODE.find(([, form]) => form.test(name))?.[0] ?? 500;
      const inStream = typeof code === 'number' ? code : implied;
      const status = httpStatus >= 300 ? httpStatus : inStream;
      return { kind: 'error', status, code: `${type ?? ''} ${name}`, message };
    }
    if (this.#refused) return { kind: 'refusal' };
    const kind = this.#stop ?? (whole ? 'finished' : 'cut');
    return { kind: kind === 'finished' && this.#callsTool ? 'tool_call' : kind };
  }
}

/** From the headers, or from the body, which is where Gemini puts it. */
export function retryAfterMs(headers: Record<string, string>, body: string, now: number) {
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const waits = [
    Number(headers['retry-after-ms']),
    Number(after) * 1000,
    Date.parse(after ?? '') - now,
  ];
  return waits.find((ms) => ms >= 0);
}
