import { messageOf, Problem } from '../../platform/problem.ts';
import { parseJson } from '../../platform/text.ts';

const TIMEOUT_MS = 20_000;
const LARGEST_REPLY_BYTES = 64 * 1024;

/** A reply that is oversized or not JSON has an undefined body. No redirect is followed. */
export async function fetchJson(
  url: string,
  request: RequestInit = {},
): Promise<{ status: number; body: unknown }> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = request.signal ? AbortSignal.any([request.signal, timeout]) : timeout;
  try {
    const { status, body } = await fetch(url, { ...request, redirect: 'manual', signal });
    let bytes = Buffer.alloc(0);
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length > LARGEST_REPLY_BYTES) return { status, body: undefined };
    }
    return { status, body: parseJson(bytes.toString()) };
  } catch (error) {
    request.signal?.throwIfAborted();
    const cause = messageOf((error as Error).cause ?? error);
    throw new Problem('account_unreachable', `Cannot reach ${new URL(url).host}: ${cause}.`, {
      fix: 'Check your connection, then try again.',
      cause: error,
    });
  }
}
