import { systemClock } from '../../platform/clock.ts';
import { messageOf, Problem } from '../../platform/problem.ts';
import { type JsonRequest, ReplyTooLarge, requestJson } from '../../platform/request-json.ts';

const LARGEST_REPLY_BYTES = 64 * 1024;

/** Asks the account service. A reply that is oversized or not JSON has an undefined body. */
export async function fetchJson(
  url: string,
  request: Pick<JsonRequest, 'method' | 'headers' | 'body' | 'signal'> = {},
): Promise<{ status: number; body: unknown }> {
  try {
    const limits = { clock: systemClock, largestBytes: LARGEST_REPLY_BYTES };
    const { status, json } = await requestJson(new URL(url), { ...request, ...limits });
    return { status, body: json };
  } catch (error) {
    request.signal?.throwIfAborted();
    if (error instanceof ReplyTooLarge) return { status: error.status, body: undefined };
    const sentence = `Cannot reach ${new URL(url).host}: ${messageOf(error)}.`;
    throw new Problem('account_unreachable', sentence, {
      fix: 'Check your connection, then try again.',
      cause: error,
    });
  }
}
