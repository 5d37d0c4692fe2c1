// Ecash that changes hands by the operator's choice: tokens, and payments that were held.
import {
  getDecodedToken,
  getEncodedToken,
  getTokenMetadata,
  normalizeProofAmounts,
} from '@cashu/cashu-ts';
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { normalizeMintUrl } from '../protocol/mints.ts';
import { carryOut } from './advance.ts';
import { requireActive, requireSoundBooks } from './attempts.ts';
import type { Context } from './context.ts';
import { type Ecash, fingerprintOf, inputFee, selectProofs, totalOf } from './ecash.ts';
import { chooseMint, coinsFor, feeNotice, requireWholeSats } from './funds.ts';
import { witnessText } from './inputs.ts';
import { KnownMint } from './keysets.ts';
import { configuredMints, isTrustedMint } from './known-mints.ts';
import { mapInSlices, pointOf } from './outputs.ts';
import { tidyToken } from './pasted.ts';
import type { TransferRecord } from './transfers.ts';
import type { SendRequest, Transfer } from '../api/views/wallet.ts';

/** There is no token while the transfer is pending; `sentToken` gives it later. */
export async function send(
  context: Context,
  { sats, mint: named, spendOwedFee }: SendRequest,
): Promise<{ transfer: Transfer; token?: string }> {
  requireWholeSats(sats);
  const mint = chooseMint(context, named);
  requireSoundBooks(context, mint);
  const mintFee = inputFee(selectProofs(context.proofStore.spendable(mint), sats) ?? []);
  const notice = !spendOwedFee && feeNotice(context, mint, sats + mintFee);
  if (notice) {
    throw new Problem('fee_owed', notice, { fix: 'Send less, or pass --spend-owed-fee.' });
  }
  const transfer = await carryOut(context, mint, () => {
    const coins = coinsFor(context, mint, sats);
    const { id } = context.transfers.add({ kind: 'send', mint, sats });
    context.proofStore.reserve(coins, id);
    return id;
  });
  return {
    transfer,
    ...(transfer.state === 'unclaimed' && { token: sentToken(context, transfer.id) }),
  };
}

export function sentToken(context: Context, id: number): string {
  requireActive(context);
  const { mint } = unclaimed(context, id);
  const proofs = normalizeProofAmounts(context.proofStore.reserved(id));
  return getEncodedToken({ mint, unit: 'sat', proofs });
}

export async function takeBack(context: Context, id: number): Promise<Transfer> {
  const { mint } = unclaimed(context, id);
  requireActive(context);
  // Asked first, so that a token which is gone is marked as claimed and leaves no failed transfer.
  await context.turns.run(mint, () => checkSentTokens(context, new KnownMint(context, mint)));
  if (context.transfers.get(id).state === 'done')
    throw new Problem('proofs_spent', 'Its receiver has already claimed this token.');
  return receiveEcash(context, unclaimed(context, id).mint, context.proofStore.reserved(id));
}

function unclaimed({ transfers }: Context, id: number): TransferRecord {
  const [transfer] = transfers.where("id = ? AND state = 'unclaimed'", id);
  if (!transfer) throw new Problem('token_gone', `Transfer ${id} is not an unclaimed token.`);
  return transfer;
}

/** Notices which sent tokens their receivers have claimed. The caller has the mint's turn. */
export async function checkSentTokens(context: Context, mint: KnownMint): Promise<void> {
  const { store, transfers, proofStore } = context;
  for (const { id } of transfers.where("state = 'unclaimed' AND mint = ?", mint.url)) {
    const proofs = proofStore.reserved(id);
    const states = await mint.api.states(await mapInSlices(proofs, (one) => pointOf(one.secret)));
    const spent = proofs.filter((_, index) => states[index] === 'SPENT');
    if (spent.length === 0) continue;
    store.transaction(() => {
      proofStore.remove(spent.map(({ secret }) => pointOf(secret)));
      proofStore.book(mint.url, -totalOf(spent));
      if (spent.length === proofs.length) transfers.update(id, { state: 'done' });
    });
  }
}

export async function receive(
  context: Context,
  pasted: string,
  trustMint = false,
): Promise<Transfer> {
  const token = tidyToken(pasted);
  const { mint: named, unit } = decoded(() => getTokenMetadata(token));
  const url = decoded(() => normalizeMintUrl(named));
  if (unit !== 'sat') {
    throw new Problem('token_invalid', `This token is in ${oneLine(unit, 20)}, and not in sats.`);
  }
  if (!trustMint && !isTrustedMint(context.store, context.config(), url)) {
    throw new Problem(
      'mint_unknown',
      `This token is from ${oneLine(url)}, which is not your mint.`,
      {
        fix: 'Receive it only if you trust that mint to hold your money.',
      },
    );
  }
  await prepareToVisit(context, url);
  const mint = new KnownMint(context, url);
  await mint.refresh();
  const ids = mint.keysets().map(({ id }) => id);
  const ecash = decoded(() =>
    getDecodedToken(token, ids).proofs.map(({ id, amount, secret, C, witness }) => ({
      id,
      amount: amount.toNumber(),
      secret,
      C,
      witness: witnessText(witness),
    })),
  );
  requireWholeSats(totalOf(ecash));
  return receiveEcash(context, url, ecash);
}

function decoded<T>(decode: () => T): T {
  try {
    return decode();
  } catch (cause) {
    throw new Problem('token_invalid', 'This token is damaged, or its mint does not know it.', {
      fix: 'Copy all of it again. Its upper and lower case must stay as they are.',
      cause,
    });
  }
}

function receiveEcash(context: Context, mint: string, ecash: Ecash[]): Promise<Transfer> {
  const { transfers, cipher } = context;
  const fingerprint = `token ${fingerprintOf(mint, ecash)}`;
  return carryOut(context, mint, () => {
    const [earlier] = transfers.where('fingerprint = ?', fingerprint);
    if (earlier?.state === 'pending') return earlier.id;
    if (earlier) throw new Problem('proofs_spent', 'You have already received this token.');
    const sealed = cipher.seal(JSON.stringify(ecash));
    return transfers.add({ kind: 'receive', mint, sats: totalOf(ecash), fingerprint, sealed }).id;
  });
}

export async function redeemHeld(context: Context, id: number): Promise<Transfer> {
  const { mint } = context.inbox.held(id);
  await prepareToVisit(context, mint);
  return carryOut(context, mint, () => {
    const terms = { ...context.inbox.held(id).terms, byHand: true };
    return context.transfers.update(id, { state: 'pending', terms, reason: undefined }).id;
  });
}

/** A stranger's mint is compared with the keysets of ours, so those must be known first. */
async function prepareToVisit(context: Context, url: string): Promise<void> {
  requireActive(context);
  const config = context.config();
  if (isTrustedMint(context.store, config, url)) return;
  if (!config.allow_real_mints) {
    throw new Problem('mint_not_allowed', 'This seat uses only its own mints.', {
      fix: 'Set allow_real_mints = true in config.toml.',
    });
  }
  const ours = configuredMints(config).map((one) => new KnownMint(context, one));
  const learn = (one: KnownMint) =>
    one.refresh().catch(() => {
      const sentence = `Your mint ${oneLine(one.url)} has never answered, and a stranger's mint is safe to use only once your own are known.`;
      throw new Problem('mint_never_seen', sentence, {
        fix: 'Correct its address, or remove it from your mints.',
      });
    });
  await Promise.all(ours.filter((one) => one.keysets().length === 0).map(learn));
}
