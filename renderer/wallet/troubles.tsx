import type { ReactNode } from 'react';
import type { Balance } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { wordsFor } from '../state/plain-words.ts';
import { Button } from '../ui/button.tsx';
import { sats } from '../ui/format.ts';
import { Callout, ReasonCallout } from '../ui/status.tsx';

/** What in the wallet needs the operator, each with the way to where it is dealt with. */
export function WalletTroubles(props: { balance: Balance; onHalt: ReactNode; atHeld?: boolean }) {
  const { halted, feeTrouble, feeOwedSats, feeInDoubtSats, sweepTrouble, heldSats } = props.balance;
  return (
    <>
      <ReasonCallout reason={halted} action={props.onHalt} />
      {feeTrouble && (
        <Callout tone="warn">
          <strong>
            The platform fee of {sats(feeOwedSats - (feeInDoubtSats ?? 0))} could not be paid.
          </strong>{' '}
          {wordsFor(feeTrouble)} Boxseat keeps trying, and you need do nothing.
        </Callout>
      )}
      {feeInDoubtSats && (
        <Callout
          tone="warn"
          action={
            <>
              <Button onClick={() => ask('settleFeeInDoubt', true)}>It was paid</Button>
              <Button onClick={() => ask('settleFeeInDoubt', false)}>Pay it now</Button>
            </>
          }
        >
          <strong>The backup that you imported owed {sats(feeInDoubtSats)} of platform fee.</strong>{' '}
          If that seat went on running, it has probably paid this already. Boxseat pays nothing
          until you say so.
        </Callout>
      )}
      {sweepTrouble && (
        <Callout
          tone="warn"
          action={<Button onClick={() => go('settings', 'money')}>Edit payouts</Button>}
        >
          <strong>The automatic withdrawal failed.</strong> {wordsFor(sweepTrouble)}
        </Callout>
      )}
      {heldSats > 0 && !props.atHeld && (
        <Callout
          tone="warn"
          action={<Button onClick={() => go('wallet', 'held')}>Look at them</Button>}
        >
          Held payments of {sats(heldSats)} wait for you to redeem or dismiss them.
        </Callout>
      )}
    </>
  );
}
