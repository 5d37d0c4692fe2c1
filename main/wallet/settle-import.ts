// Settles an imported seat with one mint. The mint's answer wins over whatever was imported.
import { problemFrom } from '../platform/problem.ts';
import { advance } from './advance.ts';
import { requireActive } from './attempts.ts';
import type { Context } from './context.ts';
import { type Ecash, totalOf } from './ecash.ts';
import {
  clearDoubtIfUnspent,
  INHERITED,
  importPeriodEnd,
  markCounted,
  uncountedMints,
} from './imported.ts';
import { KnownMint } from './keysets.ts';
import { mapInSlices, pointOf } from './outputs.ts';
import type { TransferRecord } from './transfers.ts';
import { restoreAt } from './mint-maintenance.ts';
import type { RestoreRequest } from '../api/views/wallet.ts';

const PAYMENTS_AT_ONCE = 100;

/** Throws until all is settled. Gives the sats that the recount found. */
export async function settleImport(
  context: Context,
  url: string,
  onProgress?: RestoreRequest['onProgress'],
): Promise<number> {
  const { store, transfers, turns } = context;
  let foundSats = 0;
  if (uncountedMints(store).includes(url)) {
    // What an old backup's open transfers brought in may have been spent since, so they go first.
    for (const { id } of transfers.pending().filter(({ mint }) => mint === url)) {
      await turns.run(url, () => advance(context, id));
    }
    const result = await restoreAt(context, url, onProgress);
    if (result.error) throw problemFrom(result.error);
    foundSats = result.foundSats;
    markCounted(store, url);
    clearDoubtIfUnspent(store);
  }
  const nextBatch = () =>
    transfers.where(
      `mint = ? AND ${INHERITED} LIMIT ${PAYMENTS_AT_ONCE}`,
      url,
      importPeriodEnd(store),
    );
  while (nextBatch().length > 0) await turns.run(url, () => sortOut(context, url, nextBatch()));
  return foundSats;
}

/** Redeems what is still worth something, and forgets what the earlier seat had redeemed. */
async function sortOut(context: Context, url: string, payments: TransferRecord[]): Promise<void> {
  const { store, cipher, proofStore, transfers } = context;
  requireActive(context);
  const all = payments.flatMap(({ id, sealed = '[]' }) =>
    (JSON.parse(cipher.open(sealed)) as Ecash[]).map((proof) => ({ id, proof })),
  );
  const ys = await mapInSlices(all, ({ proof }) => pointOf(proof.secret));
  const states = await new KnownMint(context, url).api.states(ys);
  const live = all.filter(
    (_, index) => states[index] !== 'SPENT' && !proofStore.find(ys[index] ?? ''),
  );
  const due: number[] = [];
  store.transaction(() => {
    for (const { id } of payments) {
      if (transfers.get(id).state !== 'held') continue;
      const proofs = live.filter((one) => one.id === id).map(({ proof }) => proof);
      if (proofs.length === 0) {
        store.run('DELETE FROM wallet_transfers WHERE id = ?', id);
        continue;
      }
      const sealed = cipher.seal(JSON.stringify(proofs));
      transfers.update(id, { state: 'pending', reason: undefined, sealed, sats: totalOf(proofs) });
      due.push(id);
    }
    store.changed('wallet');
  });
  for (const id of due) {
    await advance(context, id);
    context.follow(id);
  }
}
