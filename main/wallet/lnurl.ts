// LNURL-pay (LUD-06), which also serves Lightning addresses and the platform fee (V2.21).
import * as z from 'zod/mini';
import { messageOf, Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { type Reach, requestJson } from '../platform/request-json.ts';
import { type Invoice, readInvoice } from './pasted.ts';

const LARGEST_ANSWER_BYTES = 64 * 1024;
const MOST_REDIRECTS = 3;

const msat = z.number().check(z.positive(), z.refine(Number.isInteger));
const payRequest = z.object({
  tag: z.literal('payRequest'),
  callback: z.string(),
  minSendable: msat,
  maxSendable: msat,
});
const invoiceAnswer = z.object({ pr: z.string().check(z.maxLength(8000)) });
const errorAnswer = z.object({ status: z.literal('ERROR'), reason: z.nullish(z.string()) });

export interface Payee {
  leastSats: number;
  mostSats: number;
  invoiceFor(sats: number): Promise<Invoice>;
}

/**
 * People's addresses often redirect, or hand over to their wallet's host, which must then be
 * public. With `oneHost`, as for the platform fee, neither is allowed.
 */
export async function findPayee(endpoint: URL, reach: Reach, oneHost: boolean): Promise<Payee> {
  const failure = (fault: string) =>
    new Problem('lnurl_failed', `The Lightning address at ${endpoint.host} ${fault}.`);

  async function get(url: URL, redirects = oneHost ? 0 : MOST_REDIRECTS): Promise<unknown> {
    const publicOnly = url.origin !== endpoint.origin;
    if (publicOnly && oneHost) throw failure('points to another host');
    const options = { ...reach, publicOnly, largestBytes: LARGEST_ANSWER_BYTES };
    const { status, location, json } = await requestJson(url, options).catch((error: unknown) => {
      throw error instanceof Problem ? error : failure(`did not answer: ${messageOf(error)}`);
    });
    const next = status >= 300 && status < 400 && location && URL.parse(location, url);
    if (next && redirects > 0) return get(next, redirects - 1);
    const { data: refusal } = errorAnswer.safeParse(json);
    if (refusal)
      throw failure(
        `refused: ${oneLine(refusal.reason ?? 'no reason given', 200).replace(/\.$/, '')}`,
      );
    if (status !== 200) throw failure(`answered with HTTP ${status}`);
    return json;
  }

  const { data: terms } = payRequest.safeParse(await get(endpoint));
  const callback = terms && URL.parse(terms.callback);
  if (!callback || terms.minSendable > terms.maxSendable) throw failure('does not take payments');
  return {
    leastSats: Math.ceil(terms.minSendable / 1000),
    mostSats: Math.floor(terms.maxSendable / 1000),
    async invoiceFor(sats) {
      callback.searchParams.set('amount', String(sats * 1000));
      const { data } = invoiceAnswer.safeParse(await get(callback));
      if (!data) throw failure('gave no invoice');
      const invoice = readInvoice(data.pr.toLowerCase());
      if (invoice.msat !== sats * 1000) throw failure('gave an invoice for another amount');
      if (invoice.expiresAt <= reach.clock.now()) throw failure('gave an expired invoice');
      return invoice;
    },
  };
}
