// All that needs cashu-ts, so that it can be loaded once the seat is up.
import { advance } from './advance.ts';
import type { Context } from './context.ts';
import { inherit } from './inherit.ts';
import { payPlatformFee, sweep } from './standing-orders.ts';
import { redeemHeld, receive, send, sentToken, takeBack } from './tokens.ts';
import { restore, surveyMint, tidyMint } from './upkeep.ts';
import type { RestoreRequest, SendRequest } from './views.ts';
import { Withdrawals } from './withdrawals.ts';

export type Engine = ReturnType<typeof createEngine>;

export function createEngine(context: Context) {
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
    inherit: (mint: string, onProgress?: RestoreRequest['onProgress']) =>
      inherit(context, mint, onProgress),
    survey: (mint: string) => surveyMint(context, mint),
    tidy: (mint: string) => tidyMint(context, mint),
    // One at a time, or each would count on proofs that the other is about to take.
    fee: () => turns.run('standing orders', () => payPlatformFee(context)),
    sweep: () => turns.run('standing orders', () => sweep(context)),
  };
}
