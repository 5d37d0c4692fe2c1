import { HandCoins } from 'lucide-react';
import type { HeldPayment } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { count, moment, number, shortened } from '../ui/format.ts';
import { Facts } from '../ui/layout.tsx';
import { Callout, Empty } from '../ui/status.tsx';
import { JobLink } from './job-link.tsx';
import { tellOutcome } from './outcome.ts';
import { PagedTable } from './paged.tsx';

const amountOf = ({ sats, unit }: HeldPayment) =>
  unit === 'sat' ? count(sats, 'sat') : `${number(sats)} ${shortened(unit)}`;

function Redeem({ payment, onClose }: Closable & { payment: HeldPayment }) {
  const redeem = async () => {
    tellOutcome(await ask('redeemHeld', payment.id), 'Redeemed');
    onClose();
  };
  return (
    <Dialog title="Redeem this payment?" submit="Redeem" onSubmit={redeem} onClose={onClose}>
      <Facts
        facts={{
          'Said to be': amountOf(payment),
          From: <code>{payment.payer}</code>,
          Mint: payment.mint,
        }}
      />
      {!payment.mintConfigured && (
        <Callout tone="warn">
          This is not one of your mints. Redeeming contacts a server that the payer chose, and the
          money is only as good as that mint.
        </Callout>
      )}
    </Dialog>
  );
}

function Dismiss({ payment, onClose }: Closable & { payment: HeldPayment }) {
  const dismiss = () => ask('dismissHeld', payment.id).then(onClose);
  return (
    <Dialog title="Dismiss this payment?" submit="Dismiss" onSubmit={dismiss} onClose={onClose}>
      <p>
        The {amountOf(payment)} will not be redeemed. It stays under Transfers, and{' '}
        <code>boxseat wallet redeem {payment.id}</code> can still take it in.
      </p>
    </Dialog>
  );
}

export function HeldPayments() {
  return (
    <PagedTable
      request="heldPayments"
      label="Held payments"
      empty={
        <Empty icon={HandCoins} title="No payments are held">
          A payment that matches no job, or not its price, waits here for you to redeem it, since
          its sender cannot take it back.
        </Empty>
      }
      columns={[
        { name: 'When', cell: ({ at }) => <span className="soft figure">{moment(at)}</span> },
        {
          name: 'Why it is held',
          fit: 'wrap',
          cell: (payment) => (
            <>
              {payment.reason.sentence}
              <JobLink {...payment} />
            </>
          ),
        },
        { name: 'Amount', fit: 'number', cell: amountOf },
        {
          name: 'Action',
          cell: (payment) => (
            <div className="row">
              <DialogButton dialog={(onClose) => <Redeem payment={payment} onClose={onClose} />}>
                Redeem…
              </DialogButton>
              <DialogButton dialog={(onClose) => <Dismiss payment={payment} onClose={onClose} />}>
                Dismiss…
              </DialogButton>
            </div>
          ),
        },
      ]}
    />
  );
}
