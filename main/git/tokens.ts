import { unixNow } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import { signHttpAuth } from '../protocol/nip98.ts';
import type { DeliveryContext } from './context.ts';
import type { Remote } from './remote.ts';
import type { Destination } from './workspace.ts';

type Signing = Pick<DeliveryContext, 'signer' | 'clock'>;

/** A long-lived token outlasts the job's deadline by this much: the last push plus clock skew. */
const MARGIN_SECS = 300;

/** Good for about a minute, so it is signed for each request. With `ref` it can write only that. */
export function freshToken({ signer, clock }: Signing, remote: Remote, ref?: string) {
  if (!remote.signed) return undefined;
  return signHttpAuth(signer, { url: remote.url, method: 'POST', now: unixNow(clock), ref });
}

/** Reads the clock once, so that the time which was checked is the time which is signed. */
export function longLivedToken(
  { signer, clock }: Signing,
  { url, ref }: Destination,
  deadline: number,
  capSecs: number,
): string {
  const now = unixNow(clock);
  const expiration = Math.ceil(deadline / 1000) + MARGIN_SECS;
  if (expiration - now <= MARGIN_SECS) {
    throw new Problem('deadline_passed', 'The deadline passed before a push token was signed.');
  }
  if (expiration - now > capSecs) {
    throw new Problem(
      'token_lifetime',
      `This job needs a push token that lasts ${expiration - now} s, and the cap is ${capSecs} s.`,
      { fix: 'Set container_delivery_token = "fresh-after-agent", or lower job_timeout_secs.' },
    );
  }
  return signHttpAuth(signer, { url, method: 'POST', now, ref, expiration });
}
