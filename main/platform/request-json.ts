import { isProtectedUrl, publicAddresses } from './addresses.ts';
import type { Clock } from './clock.ts';
import { send } from './http.ts';
import { Problem } from './problem.ts';
import { readCapped } from './streams.ts';
import { parseJson } from './text.ts';

const TIMEOUT_MS = 20_000;

export interface Reach {
  clock: Clock;
  signal?: AbortSignal;
  /** For a server that someone other than the operator named. */
  publicOnly?: boolean;
}

export interface JsonRequest extends Reach {
  /** Absent means POST with a body, and GET without. */
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  largestBytes: number;
}

export class ReplyTooLarge extends Error {
  readonly status: number;

  constructor(status: number, largestBytes: number) {
    super(`its answer is over ${largestBytes / 1024} KiB`);
    this.status = status;
  }
}

/** One request. It follows no redirect, and a body that is not JSON comes back undefined. */
export async function requestJson(
  url: URL,
  { clock, signal, publicOnly, method, headers, body, largestBytes }: JsonRequest,
): Promise<{ status: number; location?: string; json: unknown }> {
  signal?.throwIfAborted();
  if (!isProtectedUrl(url) || url.username || (publicOnly && url.protocol !== 'https:')) {
    throw new Problem('address_refused', `${url.host} is not a plain https address.`);
  }
  const timeout = new AbortController();
  const cancel = clock.after(TIMEOUT_MS, () => timeout.abort());
  try {
    const reply = await send(url, {
      addresses: publicOnly ? await publicAddresses(url.hostname) : undefined,
      method: method ?? (body ? 'POST' : 'GET'),
      headers: {
        accept: 'application/json',
        ...(body && { 'content-type': 'application/json' }),
        ...headers,
      },
      body,
      signal: AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]),
    });
    const status = reply.statusCode;
    const tooLarge = () => new ReplyTooLarge(status, largestBytes);
    const json = parseJson((await readCapped(reply.body, largestBytes, tooLarge)).toString());
    return { status, location: reply.headers.location?.toString(), json };
  } catch (error) {
    throw timeout.signal.aborted ? new Error(`no answer in ${TIMEOUT_MS / 1000} seconds`) : error;
  } finally {
    cancel();
  }
}
