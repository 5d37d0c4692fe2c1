import type { Transfer } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { Refusal } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { sats } from '../ui/format.ts';

/** Says how a transfer went. An unknown outcome is never worded as a success or as a failure. */
export function tellOutcome(transfer: Transfer, verb: string): void {
  if (transfer.state === 'failed') {
    throw new Refusal(transfer.reason ?? { code: 'failed', sentence: 'The mint refused it.' });
  }
  if (transfer.state !== 'pending') {
    const fee = transfer.feeSats > 0 ? `, for a fee of ${sats(transfer.feeSats)}` : '';
    return tell(`${verb} ${sats(transfer.sats)}${fee}.`);
  }
  tell('The mint has not given its answer yet. Boxseat keeps asking, so do not repeat it.');
  go('wallet', 'transfers');
}
