// Finding our ecash from the key alone, and noticing what another user of the key has done.
import { Problem, reasonOf } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import { count } from '../platform/text.ts';
import type { Context } from './context.ts';
import { totalOf } from './ecash.ts';
import type { Keyset, KnownMint } from './keysets.ts';
import { configuredMints } from './known-mints.ts';
import { askSigned, deriveOutputs, mapInSlices, pointOf, unblind } from './outputs.ts';
import type { NewProof } from './proof-store.ts';

const BATCH = 100;
/** NUT-13: three empty batches in a row mean the end. */
const GAP = 3 * BATCH;
/** Over a minute of waiting, which outlasts a limit per minute. */
const TRIES_WHEN_BUSY = 9;

interface ScanOptions {
  from?: number;
  /** Searches the whole gap even of a keyset that shows no sign of use. */
  thorough?: boolean;
  onBatch?: (secrets: number) => void;
  /** Hears of each output that was signed with another keyset than the one that it named. */
  onOtherKeyset?: (id: string, counter: number) => void;
}

/**
 * Adopts a keyset's unspent proofs and moves its counter past all that were ever signed. Returns
 * the sats that it left because they are in someone else's unfinished payment.
 */
export async function scanKeyset(
  context: Context,
  mint: KnownMint,
  keyset: Keyset,
  { from = 0, thorough = false, onBatch, onOtherKeyset }: ScanOptions = {},
): Promise<number> {
  const { store, proofStore } = context;
  let pendingSats = 0;
  const blanks = Array.from({ length: BATCH }, () => 0);
  let end = Math.max(from, mint.nextCounter(keyset)) + (thorough ? GAP : BATCH);
  for (let counter = from; counter < end; counter += BATCH) {
    const outputs = await deriveOutputs(context, { keyset: keyset.id, counter, amounts: blanks });
    const signed = await patiently(context, () => askSigned(mint, outputs));
    onBatch?.(BATCH);
    const last = signed.at(-1);
    if (!last) continue;
    end = Math.max(end, last.counter + 1 + GAP);

    for (const { signature, counter: used } of signed) {
      if (signature.id !== keyset.id) onOtherKeyset?.(signature.id, used);
    }
    const isAwaited = awaitedCounters(context, keyset);
    const others = signed.filter((output) => !isAwaited(output.counter));
    const ys = await mapInSlices(others, ({ data }) => pointOf(data.secret));
    const states = await patiently(context, () => mint.api.states(ys));
    for (const [index, y] of ys.entries()) {
      if (states[index] !== 'PENDING' || proofStore.find(y)) continue;
      pendingSats += others[index]?.signature.amount.toNumber() ?? 0;
    }
    const unspent = others.filter((_, index) => states[index] === 'UNSPENT');
    const proofs = await unblind(mint, unspent);
    store.transaction(() => {
      mint.setNextCounter(keyset, Math.max(mint.nextCounter(keyset), last.counter + 1));
      adopt(context, mint.url, proofs);
    });
  }
  store.run(
    'UPDATE wallet_keysets SET restored = 1 WHERE mint = ? AND id = ?',
    mint.url,
    keyset.id,
  );
  return pendingSats;
}

/** A long restore meets a mint's rate limit, and starting again would only meet it again. */
function patiently<T>({ clock, signal }: Context, ask: () => Promise<T>): Promise<T> {
  const shouldRetry = (error: unknown, failures: number) =>
    reasonOf(error).code === 'mint_busy' && failures < TRIES_WHEN_BUSY;
  return retry(ask, { clock, signal, shouldRetry });
}

/** An open transfer collects its own outputs; adopting them too would count them twice. */
function awaitedCounters({ transfers }: Context, keyset: Keyset) {
  const attempts = transfers.pending().flatMap(({ attempt }) => attempt ?? []);
  return (counter: number) =>
    attempts.some(
      (attempt) =>
        attempt.keyset === keyset.id &&
        counter >= attempt.counter &&
        counter < attempt.counter + attempt.amounts.length,
    );
}

function adopt({ proofStore, transfers, config }: Context, mint: string, proofs: NewProof[]): void {
  const configured = configuredMints(config());
  let sats = 0;
  for (const found of proofs) {
    const known = proofStore.find(found.y);
    if (known) {
      // The same mint at a new address: the money follows the one in config.toml.
      const moved = configured.includes(mint) && !configured.includes(known.mint);
      if (!moved || known.reservedBy !== null) continue;
      proofStore.remove([found.y]);
      proofStore.book(known.mint, -known.sats);
    } else sats += found.proof.amount;
    proofStore.add(mint, [found]);
    proofStore.book(mint, found.proof.amount);
  }
  if (sats > 0) transfers.add({ kind: 'restore', state: 'done', mint, sats });
}

/** Takes out of the balance whatever the mint says is already spent. */
export async function dropSpent(context: Context, mint: KnownMint): Promise<void> {
  const { store, proofStore, transfers, log } = context;
  const coins = proofStore.free(mint.url);
  const states = await mint.api.states(coins.map(({ y }) => y));
  const spent = coins.filter((_, index) => states[index] === 'SPENT');
  if (spent.length === 0) return;
  const sats = totalOf(spent);
  store.transaction(() => {
    proofStore.remove(spent.map(({ y }) => y));
    proofStore.book(mint.url, -sats);
    transfers.add({ kind: 'spent_elsewhere', state: 'done', mint: mint.url, sats });
  });
  log.warn(`Another wallet with this key has spent ${count(sats, 'sat')} at ${mint.api.host}.`);
}

/** After another user of the key has been at work: takes its change and drops what it spent. */
export async function catchUp(context: Context, mint: KnownMint): Promise<void> {
  await mint.refresh();
  const keyset = await mint.active();
  const from = Math.max(0, mint.nextCounter(keyset) - BATCH);
  await scanKeyset(context, mint, keyset, { from, thorough: true });
  await dropSpent(context, mint);
}

/** Recounts one mint from the start. One keyset's failure does not hide the others' money. */
export async function restoreMint(
  context: Context,
  mint: KnownMint,
  onBatch: ScanOptions['onBatch'],
): Promise<void> {
  await mint.refresh();
  const failures: unknown[] = [];
  let pendingSats = 0;
  const scans = mint.unexpiredKeysets().map((keyset) => ({ keyset, from: 0 }));
  // Format 1 went on from such an output's counter in the other keyset, which left a gap there.
  const onOtherKeyset = (id: string, counter: number) => {
    const keyset = mint.unexpiredKeysets().find((one) => one.id === id);
    const isCovered = scans.some(
      (scan) => scan.keyset.id === id && scan.from <= counter && counter < scan.from + BATCH,
    );
    if (keyset && !isCovered) scans.push({ keyset, from: counter });
  };
  for (const { keyset, from } of scans) {
    await scanKeyset(context, mint, keyset, { from, thorough: true, onBatch, onOtherKeyset }).then(
      (sats) => (pendingSats += sats),
      (error: unknown) => failures.push(error),
    );
  }
  if (failures.length > 0) throw failures[0];
  await dropSpent(context, mint);
  context.proofStore.reopenBooks(mint.url);
  if (pendingSats > 0) {
    const sentence = `${count(pendingSats, 'sat')} are tied up in another wallet's payment.`;
    throw new Problem('proofs_pending', sentence, { fix: 'Restore again once it has ended.' });
  }
}
