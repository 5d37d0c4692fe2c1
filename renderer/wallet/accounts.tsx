import { CircleCheck } from 'lucide-react';
import type { Debt, Debtor, MintBalance } from '../../preload/contract.ts';
import { buyerName, buyerRecord } from '../offers/offer-words.tsx';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { moment, sats } from '../ui/format.ts';
import { Chip, Empty, Loaded } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { JobLink } from './job-link.tsx';

function WriteOff({ debt, onClose }: Closable & { debt: Debt }) {
  const writeOff = () => ask('writeOff', debt.offerId).then(onClose);
  return (
    <Dialog title="Write off this debt?" submit="Write off" onSubmit={writeOff} onClose={onClose}>
      <p>
        The {sats(debt.unpaidSats)} will no longer count against the buyer’s cap. If they pay after
        all, the payment is still redeemed.
      </p>
    </Dialog>
  );
}

function UnpaidJobs({ debtors }: { debtors: Debtor[] }) {
  const debts = debtors.flatMap(({ pubkey, name, jobs }) =>
    jobs.map((job) => ({ ...job, buyer: pubkey, buyerName: name })),
  );
  return (
    <Table
      label="Unpaid jobs"
      rows={debts}
      keyOf={({ offerId }) => offerId}
      columns={[
        { name: 'Job', fit: 'wrap', cell: (debt) => <JobLink offerId={debt.offerId} job={debt} /> },
        { name: 'Delivered', cell: ({ deliveredAt }) => moment(deliveredAt) },
        { name: 'Unpaid', fit: 'number', cell: ({ unpaidSats }) => sats(unpaidSats) },
        {
          name: 'Action',
          cell: (debt) => (
            <DialogButton dialog={(onClose) => <WriteOff debt={debt} onClose={onClose} />}>
              Write off…
            </DialogButton>
          ),
        },
      ]}
    />
  );
}

export function Debtors() {
  return (
    <Loaded query={useQuery('debtors', ['wallet', 'offers', 'settings'])}>
      {(debtors) =>
        debtors.length === 0 ? (
          <Empty icon={CircleCheck} title="Nobody owes you anything">
            Buyers who have your work and have not paid for it appear here.
          </Empty>
        ) : (
          <>
            <Table
              label="Unpaid work"
              rows={debtors}
              keyOf={({ pubkey }) => pubkey}
              columns={[
                { name: 'Buyer', fit: 'wide', cell: (buyer) => <bdi>{buyerName(buyer)}</bdi> },
                { name: 'With you', cell: buyerRecord },
                { name: 'Owes', fit: 'number', cell: ({ unpaidSats }) => sats(unpaidSats) },
                {
                  name: 'Action',
                  cell: ({ pubkey, standing }) => (
                    <Button
                      disabled={standing === 'blocked'}
                      onClick={() => ask('setStanding', { buyer: pubkey, standing: 'blocked' })}
                    >
                      Block
                    </Button>
                  ),
                },
              ]}
            />
            <UnpaidJobs debtors={debtors} />
            <div className="row table-footer">
              <span className="soft small grow">
                A buyer’s new offers wait once their unpaid work would pass your cap.
              </span>
              <Button onClick={() => go('settings', 'buyers')}>Edit the cap</Button>
            </div>
          </>
        )
      }
    </Loaded>
  );
}

export function Mints({ mints }: { mints: MintBalance[] }) {
  return (
    <>
      <Table
        label="Mints"
        rows={mints}
        keyOf={({ url }) => url}
        columns={[
          {
            name: 'Mint',
            fit: 'wide',
            cell: ({ url, configured, halted, expiredSats }) => (
              <>
                {url} {!configured && <Chip tone="warn">Not in your settings</Chip>}
                {halted && <Chip tone="bad">Spending stopped</Chip>}
                {expiredSats && <Chip tone="bad">{sats(expiredSats)} expired and lost</Chip>}
              </>
            ),
          },
          { name: 'Balance', fit: 'number', cell: (mint) => sats(mint.sats) },
        ]}
      />
      <div className="row table-footer">
        <span className="soft small grow">
          A mint holds the bitcoin behind your balance. Withdraw what you could not bear to lose.
        </span>
        <Button onClick={() => go('settings', 'money')}>Edit mints</Button>
      </div>
    </>
  );
}
