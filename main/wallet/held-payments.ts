import type { Context } from './context.ts';
import type { Ecash } from './ecash.ts';
import { isInImportPeriod } from './imported.ts';
import type { KnownMint } from './keysets.ts';
import { configuredMints } from './known-mints.ts';
import { mapInSlices, pointOf } from './outputs.ts';
import { MOST_INPUTS } from './proof-store.ts';

const PAYMENTS_AT_ONCE = 100;
const SPENT = { code: 'proofs_spent', sentence: 'This ecash has already been spent.' };

/**
 * A store that was made anew reads every old payment again. Asks a configured mint once about each
 * held one, so that spent ecash does not show as money. The caller has the mint's turn.
 */
export async function checkHeldPayments(context: Context, mint: KnownMint): Promise<void> {
  const { store, cipher, clock, config, transfers } = context;
  // After an import, settle-import.ts asks the same and redeems the rest.
  if (!configuredMints(config()).includes(mint.url) || isInImportPeriod(store, clock.now())) return;
  const unchecked = `mint = ? AND state = 'held' AND terms ->> 'checked' IS NULL LIMIT ?`;
  let proofsAsked = 0;
  for (const { id, sealed = '[]' } of transfers.where(unchecked, mint.url, PAYMENTS_AT_ONCE)) {
    // Real payments wait meanwhile, so the rest are left for the next time.
    if (proofsAsked >= MOST_INPUTS) return;
    const proofs = (JSON.parse(cipher.open(sealed)) as Ecash[]).slice(0, MOST_INPUTS);
    proofsAsked += proofs.length;
    const states = await mint.api.states(await mapInSlices(proofs, (one) => pointOf(one.secret)));
    const { state, terms } = transfers.get(id);
    if (state !== 'held') continue;
    const isSpent = states.every((one) => one === 'SPENT');
    const changes = isSpent ? { state: 'failed' as const, reason: SPENT } : {};
    transfers.update(id, { ...changes, terms: { ...terms, checked: true } });
  }
}
