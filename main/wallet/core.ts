// All that needs cashu-ts, so that it can be loaded once the seat is up.
import { advance } from './advance.ts';
import type { Context } from './context.ts';
import { settleImport } from './settle-import.ts';
import { checkSweepAddress, payPlatformFee, sweep } from './automatic-payouts.ts';
import { redeemHeld, receive, send, sentToken, takeBack } from './tokens.ts';
import { restore, surveyMint, tidyMint } from './mint-maintenance.ts';
import type { RestoreRequest, SendRequest } from '../api/views/wallet.ts';
import { Withdrawals } from './withdrawals.ts';

export type WalletCore = ReturnType<typeof createWalletCore>;

export function createWalletCore(context: Context) {
  const { turns, transfers } = context;
  return {
    withdrawals: new Withdrawals(context),
    advance: (id: number) => turns.run(transfers.get(id).mint, () => advance(context, id)),
    send: (request: SendRequest) => send(context, request),
    sentToken: (id: number) => sentToken(context, id),
    takeBack: (id: number) => takeBack(context, id),
    receive: (token: string, trustMint?: boolean) => receive(context, token, trustMint),
    redeemHeld: (id: number) => redeemHeld(context, id),
    restore: (request: RestoreRequest) => restore(context, request),
    settleImport: (mint: string, onProgress?: RestoreRequest['onProgress']) =>
      settleImport(context, mint, onProgress),
    survey: (mint: string) => surveyMint(context, mint),
    tidy: (mint: string) => tidyMint(context, mint),
    fee: () => payPlatformFee(context),
    sweep: (mint: string) => sweep(context, mint),
    checkSweepAddress: (typed: string) => checkSweepAddress(context, typed),
  };
}
