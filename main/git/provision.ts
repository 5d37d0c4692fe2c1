import { unixNow } from '../platform/clock.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import type { NostrEvent } from '../protocol/events.ts';
import type { Offer } from '../protocol/job.ts';
import { signHttpAuth } from '../protocol/nip98.ts';
import { provisionRequest, readProvisionReply } from '../protocol/provisioning.ts';
import { type DeliveryContext, isPassing, type Limit, within } from './context.ts';
import { problemOf, readBody, send } from './http.ts';
import { admitRemote } from './remote.ts';

export interface ProvisionOrder {
  gitBase: string;
  offer: Offer;
  claim: NostrEvent;
  award: NostrEvent;
}

const REFUSALS: Record<number, [code: string, sentence: string]> = {
  400: [
    'provision_invalid',
    'The git host found the offer, claim or award invalid, and opened no repository.',
  ],
  403: [
    'provision_denied',
    "The git host denies this seat access to the job's private repository.",
  ],
  409: [
    'provision_conflict',
    "Another offer or award already holds this job's private repository.",
  ],
};

async function requestAccess(
  { config, signer, clock }: DeliveryContext,
  order: ProvisionOrder,
  signal: AbortSignal,
): Promise<void> {
  const { gitBase, offer } = order;
  const remote = await admitRemote(gitBase, config());
  const { url, body } = provisionRequest(gitBase, offer, order);
  const authorization = signHttpAuth(signer, {
    url,
    method: 'PUT',
    now: unixNow(clock),
    body,
    singleUse: true,
  });
  const headers = { authorization, 'content-type': 'application/json' };
  const response = await send(remote, url, { method: 'PUT', headers, body, signal });
  const status = response.statusCode;
  if (status >= 300) {
    const general = await problemOf(response);
    const refusal = REFUSALS[status];
    throw refusal && general.code !== 'remote_unlinked' ? new Problem(...refusal) : general;
  }
  const reply = readProvisionReply(await readBody(response, 65_536), offer, gitBase);
  if (!reply.ok) throw new Problem('provision_mismatch', reply.violation.sentence);
}

/** Gets write access to a private job's repository (V2.15). Safe to repeat. */
export async function provision(
  context: DeliveryContext,
  order: ProvisionOrder,
  limit: Limit,
): Promise<void> {
  const { clock, log } = context;
  const shouldRetry = (error: unknown) => {
    if (isPassing(error)) log.warn(`A private repository is not open yet. ${messageOf(error)}`);
    return isPassing(error);
  };
  await within(clock, limit, (signal) =>
    retry(() => requestAccess(context, order, signal), { clock, signal, shouldRetry }),
  );
}
