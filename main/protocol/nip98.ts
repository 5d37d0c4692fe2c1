import { parseJson } from '../platform/text.ts';
import { asEvent, isGenuine, type Signer } from './events.ts';
import { randomHex, sha256Hex } from './hashes.ts';
import type { Parsed } from './job.ts';
import { KIND } from './kinds.ts';
import { optionalRow } from './rows.ts';
import { demand, parse } from './violation.ts';

export interface HttpAuthRequest {
  /** For git, the repository's root, with the method `POST` whatever the request. */
  url: string;
  method: string;
  now: number;
  body?: string | Uint8Array;
  /** The only ref that a push with this token may update. */
  ref?: string;
  expiration?: number;
  /** For a server that takes each token once: two calls in one second must differ. */
  singleUse?: boolean;
}

export interface HttpAuth {
  id: string;
  pubkey: string;
  createdAt: number;
  url: string;
  method: string;
  payload?: string;
  nonce?: string;
  ref?: string;
  expiration?: number;
}

/** The whole value of an `Authorization` header. */
export function signHttpAuth(signer: Signer, request: HttpAuthRequest): string {
  const { url, method, now, body, ref, expiration, singleUse } = request;
  const tags = [
    ['u', url],
    ['method', method],
    ...optionalRow('payload', body === undefined ? undefined : sha256Hex(body)),
    ...optionalRow('ref', ref),
    ...optionalRow('expiration', expiration),
    ...optionalRow('nonce', singleUse ? randomHex() : undefined),
  ];
  const event = signer.sign({ kind: KIND.httpAuth, created_at: now, tags, content: '' });
  return `Nostr ${Buffer.from(JSON.stringify(event)).toString('base64')}`;
}

/** Verifies the signature. The time, URL and payload are the server's to compare. */
export function readHttpAuth(header: string | undefined): Parsed<HttpAuth> {
  return parse(() => {
    demand(header, 'V2.15', 'missing_auth', 'The request has no Authorization header.');
    const token = /^Nostr ([A-Za-z0-9+/]+={0,2})$/.exec(header)?.[1] ?? '';
    const event = asEvent(parseJson(Buffer.from(token, 'base64').toString()));
    demand(event, 'V2.15', 'malformed_auth', 'The header holds no Nostr event.');
    demand(event.kind === KIND.httpAuth, 'V2.15', 'wrong_kind', 'The token is of another kind.');
    demand(isGenuine(event), 'V2.15', 'bad_signature', 'The token is not signed by its author.');

    const first = (name: string) => event.tags.find(([tag]) => tag === name)?.[1];
    const [url, method, expiration] = [first('u'), first('method'), first('expiration')];
    demand(
      url && method && /^\d{1,15}$/.test(expiration ?? '0'),
      'V2.15',
      'malformed_auth',
      'The token needs a URL, a method and, if it expires, a time.',
    );
    return {
      id: event.id,
      pubkey: event.pubkey,
      createdAt: event.created_at,
      url,
      method,
      payload: first('payload'),
      nonce: first('nonce'),
      ref: first('ref'),
      expiration: expiration === undefined ? undefined : Number(expiration),
    };
  });
}
