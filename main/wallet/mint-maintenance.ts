import { reasonOf } from '../platform/problem.ts';
import { advance } from './advance.ts';
import { requireActive } from './attempts.ts';
import type { Context } from './context.ts';
import { inputFee, totalOf } from './ecash.ts';
import { namedMint } from './funds.ts';
import { checkHeldPayments } from './held-payments.ts';
import { KnownMint } from './keysets.ts';
import { mintsInUse } from './known-mints.ts';
import { haltReason } from './proof-store.ts';
import { restoreMint, scanKeyset } from './restore.ts';
import { checkSentTokens } from './tokens.ts';
import type { RestoreRequest, RestoreResult } from '../api/views/wallet.ts';

/** Well under what one request can spend, so that all of a balance can always leave at once. */
const MOST_PROOFS = 300;
const MERGED_AT_ONCE = 100;

/** Learns a mint's keysets and what the key already owns there. Payments get their turn between. */
export async function surveyMint(context: Context, url: string): Promise<void> {
  const mint = new KnownMint(context, url);
  const inTurn = (task: () => Promise<unknown>) =>
    context.turns.run(url, () => {
      requireActive(context);
      return task();
    });
  await inTurn(() => mint.refresh());
  for (const { id } of mint.unexpiredKeysets()) {
    await inTurn(async () => {
      const keyset = await mint.get(id);
      if (!keyset.restored) await scanKeyset(context, mint, keyset);
    });
  }
}

export function tidyMint(context: Context, url: string): Promise<void> {
  const { store, proofStore, transfers } = context;
  return context.turns.run(url, async () => {
    requireActive(context);
    const mint = new KnownMint(context, url);
    await checkSentTokens(context, mint);
    await checkHeldPayments(context, mint);
    const free = proofStore.free(url);
    const signing = mint.signing();
    const expiring = signing ? proofStore.expiring(url, signing) : [];
    const coins = (free.length > MOST_PROOFS ? free : expiring).slice(-MERGED_AT_ONCE);
    if (totalOf(coins) <= inputFee(coins) || haltReason(store, url)) return;
    const { id } = store.transaction(() => {
      const merge = transfers.add({ kind: 'merge', mint: url, sats: totalOf(coins) });
      proofStore.reserve(coins, merge.id);
      return merge;
    });
    await advance(context, id);
    context.follow(id);
  });
}

export function restore(context: Context, request: RestoreRequest): Promise<RestoreResult[]> {
  const { store, config } = context;
  requireActive(context);
  const mints = request.mint ? [namedMint(context, request.mint)] : mintsInUse(store, config());
  return Promise.all(mints.map((url) => restoreAt(context, url, request.onProgress)));
}

export function restoreAt(
  context: Context,
  url: string,
  onProgress: RestoreRequest['onProgress'],
): Promise<RestoreResult> {
  const { transfers, turns } = context;
  return turns.run(url, async () => {
    const before = transfers.where('TRUE ORDER BY id DESC LIMIT 1')[0]?.id ?? 0;
    let secretsChecked = 0;
    const onBatch = (secrets: number) => {
      secretsChecked += secrets;
      onProgress?.({ mint: url, secretsChecked });
    };
    const error = await restoreMint(context, new KnownMint(context, url), onBatch).catch(reasonOf);
    const found = transfers.where("id > ? AND kind = 'restore' AND mint = ?", before, url);
    const foundSats = found.reduce((sum, { sats }) => sum + sats, 0);
    return { mint: url, foundSats, ...(error && { error }) };
  });
}
