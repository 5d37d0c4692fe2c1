import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type IncomingMessage, request as plainRequest, type RequestOptions } from 'node:http';
import { request as secureRequest } from 'node:https';
import { classifyAddress, isProtectedUrl } from '../platform/addresses.ts';
import type { Clock } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import { parseJson } from '../platform/text.ts';

const TIMEOUT_MS = 20_000;

export interface Reach {
  clock: Clock;
  signal?: AbortSignal;
  /** For a server that someone other than the operator named. */
  publicOnly?: boolean;
}

/** One request. It follows no redirect, and a body that is not JSON comes back undefined. */
export async function requestJson(
  url: URL,
  {
    clock,
    signal,
    publicOnly,
    body,
    largestBytes,
  }: Reach & { body?: string; largestBytes: number },
): Promise<{ status: number; location?: string; json: unknown }> {
  signal?.throwIfAborted();
  if (!isProtectedUrl(url) || url.username || (publicOnly && url.protocol !== 'https:')) {
    throw new Problem('address_refused', `${url.host} is not a plain https address.`);
  }
  const timeout = new AbortController();
  const cancel = clock.after(TIMEOUT_MS, () => timeout.abort());
  try {
    const request = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, {
      ...(publicOnly && (await pinToPublicAddress(url))),
      method: body ? 'POST' : 'GET',
      headers: { accept: 'application/json', ...(body && { 'content-type': 'application/json' }) },
      signal: AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]),
    });
    // An error after the headers also ends the reply's stream, and is reported from there.
    request.on('error', () => {});
    const [reply] = (await once(request.end(body), 'response')) as [IncomingMessage];
    const json = parseJson(await readUpTo(reply, largestBytes));
    return { status: reply.statusCode ?? 0, location: reply.headers.location, json };
  } catch (error) {
    throw timeout.signal.aborted ? new Error(`no answer in ${TIMEOUT_MS / 1000} seconds`) : error;
  } finally {
    cancel();
  }
}

/** The connection goes to the addresses that were checked, whatever the name says later. */
async function pinToPublicAddress(url: URL): Promise<RequestOptions> {
  const addresses = await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true });
  if (addresses.some(({ address }) => classifyAddress(address) !== 'public')) {
    throw new Problem('address_refused', `${url.host} is not on the public internet.`);
  }
  return { agent: false, lookup: (_name, _options, found) => found(null, addresses) };
}

async function readUpTo(reply: IncomingMessage, largestBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > largestBytes) throw new Error(`its answer is over ${largestBytes / 1024} KiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
