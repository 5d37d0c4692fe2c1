import { createSigner } from '../protocol/events.ts';
import { parseJson } from '../platform/text.ts';
import { dropAttempt } from './attempts.ts';
import type { Context } from './context.ts';
import type { Ecash } from './ecash.ts';
import { isBeforeImport, REDEEMED_EARLIER } from './imported.ts';
import type { TransferRecord } from './transfers.ts';

/**
 * A job's payment is spent, and only this key could have spent it: the copy that this store came
 * from redeemed it. The recount finds the money.
 */
export function bookIfRedeemedEarlier(context: Context, payment: TransferRecord): boolean {
  const { store, cipher, transfers, credits, secretKey } = context;
  const { id, kind, sealed = '[]' } = payment;
  if (kind !== 'payment' || !isBeforeImport(store, payment)) return false;
  const { pubkey } = createSigner(secretKey);
  const proofs = JSON.parse(cipher.open(sealed)) as Ecash[];
  if (!proofs.every(({ secret }) => isLockedOnlyTo(pubkey, secret))) return false;
  store.transaction(() => {
    dropAttempt(context, id);
    credits.add(
      transfers.update(id, { state: 'done', sealed: undefined, reason: REDEEMED_EARLIER }),
    );
  });
  return true;
}

/** NUT-11. A lock time or further keys would let someone else spend it. */
function isLockedOnlyTo(pubkey: string, secret: string): boolean {
  const parsed = parseJson(secret);
  if (!Array.isArray(parsed) || parsed[0] !== 'P2PK') return false;
  const { data, tags } = (parsed[1] ?? {}) as { data?: unknown; tags?: unknown };
  const opensToOthers = /locktime|pubkeys/.test(JSON.stringify(tags ?? []));
  return typeof data === 'string' && data.slice(2).toLowerCase() === pubkey && !opensToOthers;
}
