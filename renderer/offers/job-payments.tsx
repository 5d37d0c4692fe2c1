import type { JobPayment } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { wordsFor } from '../state/plain-words.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { sats } from '../ui/format.ts';
import { Callout } from '../ui/status.tsx';

function fateOf({ state, held }: JobPayment): string {
  if (held) return 'is held.';
  if (state === 'done') return 'was redeemed.';
  return state === 'pending' ? 'has arrived, and waits for its mint.' : 'was not redeemed.';
}

/** What the buyer has sent for a job that is not paid yet. */
export function JobPayments({ offerId }: { offerId: string }) {
  const payments = useQuery('jobPayments', ['wallet'], offerId).data ?? [];
  return payments.slice(-3).map((payment) => (
    <Callout
      key={payment.id}
      tone={payment.state === 'failed' ? 'warn' : 'neutral'}
      action={payment.held && <Button onClick={() => go('wallet', 'held')}>Held payments</Button>}
    >
      A payment of {sats(payment.sats)} {fateOf(payment)}{' '}
      {payment.reason && wordsFor(payment.reason)}
    </Callout>
  ));
}
