import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { readProvisionBody } from '../../protocol/buyer/checks.ts';
import { sha256Hex } from '../../protocol/hashes.ts';
import type { HttpAuth } from '../../protocol/nip98.ts';
import { ACCESS_DENIED, type Chain } from './private-jobs.ts';
import { INVALID_REQUEST } from './push-policy.ts';
import { Refusal } from './refusal.ts';
import { TOKEN_WINDOW_SECS } from './tokens.ts';

const LARGEST_BODY_BYTES = 131_072;

/** Reads `PUT /api/jobs/private/<job tag>` (V2.15). */
export class ProvisioningRequests {
  /** The time at which each used token was made. */
  readonly #used = new Map<string, number>();

  async read(request: IncomingMessage, url: URL, token: HttpAuth, now: number): Promise<Chain> {
    const { method, headers } = request;
    const isJson = headers['content-type']?.startsWith('application/json');
    const isSmall = Number(headers['content-length']) <= LARGEST_BODY_BYTES;
    if (method !== 'PUT' || url.search || !isJson || !isSmall)
      throw new Refusal(400, INVALID_REQUEST);
    const body = await text(request);
    if (token.method !== 'PUT') throw new Refusal(401, 'method_mismatch');
    if (token.payload !== sha256Hex(body)) throw new Refusal(401, 'payload_mismatch');
    this.#useOnce(token, now);

    const chain = readProvisionBody(body);
    if (!chain.ok && chain.violation.clause === 'V2.15' && chain.violation.code !== 'bad_chain') {
      throw new Refusal(400, INVALID_REQUEST);
    }
    if (!chain.ok) throw new Refusal(403, ACCESS_DENIED);
    const { offer, seller } = chain.value;
    const isParty = [offer.buyer, seller].includes(token.pubkey);
    if (!isParty || !url.pathname.endsWith(`/${offer.jobTag}`))
      throw new Refusal(403, ACCESS_DENIED);
    return chain.value;
  }

  #useOnce({ id, createdAt }: HttpAuth, now: number): void {
    for (const [usedId, madeAt] of this.#used) {
      if (madeAt + TOKEN_WINDOW_SECS < now) this.#used.delete(usedId);
    }
    if (this.#used.has(id)) throw new Refusal(401, 'replayed_auth');
    this.#used.set(id, createdAt);
  }
}
