import { KeyedQueue } from '../platform/keyed-queue.ts';
import { Problem, reasonOf } from '../platform/problem.ts';
import { Background } from './background.ts';
import { FEE_OWED, feeOwed, openBooks } from './books.ts';
import { checkAnyMint } from './check-mint.ts';
import type { Context, WalletOptions } from './context.ts';
import type { WalletCore } from './core.ts';
import { Credits } from './credits.ts';
import {
  doubtFee,
  feeInDoubt,
  isInImportPeriod,
  mintsToSettle,
  recordDelivery,
  startImportPeriod,
} from './imported.ts';
import { Inbox } from './inbox.ts';
import { cannotCoverMintFee, isTrustedMint } from './known-mints.ts';
import type { IncomingPayment } from './payment-inbox.ts';
import { ProofStore } from './proof-store.ts';
import { Transfers } from './transfers.ts';
import type {
  RestoreRequest,
  RestoreResult,
  SendRequest,
  WithdrawalRequest,
} from '../api/views/wallet.ts';

export type Wallet = ReturnType<typeof createWallet>;

/** Contacts nothing until it is started or asked to act. */
export function createWallet(options: WalletOptions) {
  const { store, cipher, clock, log, config } = options;
  const transfers = new Transfers(store, clock);
  const credits = new Credits({ ...options, transfers });
  const inbox = new Inbox({ store, cipher, clock, log, transfers, credits });
  let stopping = new AbortController();
  let background: Background | undefined;
  const context: Context = {
    ...options,
    transfers,
    inbox,
    credits,
    proofStore: new ProofStore(store, cipher, log, clock),
    turns: new KeyedQueue(),
    get signal() {
      return stopping.signal;
    },
    follow: (id) => background?.follow(id),
  };
  let loading: Promise<WalletCore> | undefined;
  const core = () => (loading ??= import('./core.ts').then((it) => it.createWalletCore(context)));

  return {
    ...openBooks(options),
    onCredit: credits.onPaidInFull,
    isNewlyImported: () => isInImportPeriod(store, clock.now()),

    jobDelivered(offerId: string): void {
      recordDelivery(store, offerId, clock.now());
      credits.addMissing();
    },

    acceptPayment(payment: IncomingPayment): void {
      store.transaction(() => {
        const transfer = inbox.record(payment);
        if (!transfer) return;
        const { id, state, mint } = transfer;
        if (state !== 'held') store.afterCommit(() => context.follow(id));
        else if (isInImportPeriod(store, clock.now()) && isTrustedMint(store, config(), mint)) {
          store.afterCommit(() => background?.settleImport(mint));
        }
      });
    },

    takeDateToReadAgain: () => inbox.takeDateToReadAgain(),
    cannotCoverMintFee: (sats: number) => cannotCoverMintFee(store, config(), sats),
    checkMints: () => checkAnyMint(config().accepted_mints, { clock, signal: context.signal }),

    /** Settles what the last run left open, and keeps trying in the background. */
    start(): void {
      background ??= new Background(context, core);
      context.proofStore.audit();
      credits.addMissing();
      startImportPeriod(store, clock.now());
      background.wake();
    },

    /** Tries everything now: after sleep, a change of settings, or once spending is allowed again. */
    wake: () => background?.wake(),

    /** Calls under way are cut off. They were recorded first, so the next start settles them. */
    async stop(): Promise<void> {
      const running = background;
      background = undefined;
      const stopped = running?.stop();
      stopping.abort(new Problem('stopped', 'The wallet has stopped.'));
      await stopped;
      await context.turns.idle();
      stopping = new AbortController();
    },

    /** One try at each open transfer, for a command that does not start the wallet. */
    async reconcile(): Promise<void> {
      // Each waits for its own mint's turn only.
      await Promise.all(transfers.pending().map(async ({ id }) => (await core()).advance(id)));
    },

    /** One try at each mint that an imported seat has yet to hear from. `start` keeps trying. */
    async settleImport(onProgress?: RestoreRequest['onProgress']): Promise<RestoreResult[]> {
      const loaded = await core();
      const settle = (mint: string) =>
        loaded.settleImport(mint, onProgress).then(
          (foundSats) => ({ mint, foundSats }),
          (error: unknown) => ({ mint, foundSats: 0, error: reasonOf(error) }),
        );
      return Promise.all(mintsToSettle(store).map(settle));
    },

    quoteWithdrawal: async (request: WithdrawalRequest) =>
      (await core()).withdrawals.quote(request),
    withdraw: async (quoteId: string) => (await core()).withdrawals.pay(quoteId),
    send: async (request: SendRequest) => (await core()).send(request),
    sentToken: async (transferId: number) => (await core()).sentToken(transferId),
    takeBack: async (transferId: number) => (await core()).takeBack(transferId),
    receive: async (token: string, { trustMint = false } = {}) =>
      (await core()).receive(token, trustMint),
    redeemHeld: async (id: number) => (await core()).redeemHeld(id),
    /** The operator's answer about a fee that came with a backup. */
    settleFeeInDoubt(wasPaid: boolean): void {
      store.transaction(() => {
        if (wasPaid) store.setFact(FEE_OWED, Math.max(0, feeOwed(store) - feeInDoubt(store)));
        doubtFee(store, 0);
        store.changed('wallet');
      });
      background?.wake();
    },
    checkSweepAddress: async (typed: string) => (await core()).checkSweepAddress(typed),
    dismissHeld: (id: number) => inbox.dismiss(id),
    restore: async (request: RestoreRequest = {}) => (await core()).restore(request),
  };
}
