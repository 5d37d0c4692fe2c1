import { type HttpAuth, readHttpAuth } from '../../protocol/nip98.ts';
import { Refusal } from './refusal.ts';

export const TOKEN_WINDOW_SECS = 60;

export interface TokenRules {
  url: string;
  now: number;
  /** The longest life of a scoped token. Zero ignores scopes, as older relays do. */
  capSecs: number;
}

/** The method tag is not compared, since one token serves git's GET and its POST. */
export function checkToken(
  header: string | undefined,
  { url, now, capSecs }: TokenRules,
): HttpAuth {
  const parsed = readHttpAuth(header);
  if (!parsed.ok) throw new Refusal(401, parsed.violation.code);
  const token = capSecs > 0 ? parsed.value : { ...parsed.value, ref: undefined };
  if (token.url !== url) throw new Refusal(401, 'url_mismatch');
  const expiration = token.ref === undefined ? undefined : token.expiration;
  if (expiration !== undefined && expiration - token.createdAt > capSecs) {
    throw new Refusal(401, 'token lifetime exceeds the cap');
  }
  const lastSecond = expiration ?? token.createdAt + TOKEN_WINDOW_SECS;
  if (now > lastSecond || now < token.createdAt - TOKEN_WINDOW_SECS) {
    throw new Refusal(401, 'stale_auth');
  }
  return token;
}
