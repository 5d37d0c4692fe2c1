import { ArrowDownToLine, ArrowUpFromLine, History, Zap } from 'lucide-react';
import { lazy, Suspense } from 'react';
import type { Balance } from '../../preload/contract.ts';
import { go, useItem, usePractising, useRetired } from '../state/app.ts';
import { useQuery } from '../state/use-query.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { number, sats } from '../ui/format.ts';
import { Card, Page, Stats, Tabs } from '../ui/layout.tsx';
import { Callout, Loaded } from '../ui/status.tsx';
import { Debtors, Mints } from './accounts.tsx';
import { HeldPayments } from './held-payments.tsx';
import { Ledger } from './ledger.tsx';
import { Restore } from './restore.tsx';
import { Receive, Send } from './tokens.tsx';
import { Transfers } from './transfers.tsx';
import { WalletTroubles } from './troubles.tsx';
import { Withdraw } from './withdraw.tsx';

const EarningsChart = lazy(() => import('./earnings-chart.tsx'));

function RestoreButton() {
  return (
    <DialogButton icon={History} dialog={(onClose) => <Restore onClose={onClose} />}>
      Restore
    </DialogButton>
  );
}

function Funds({ balance }: { balance: Balance }) {
  const tab = useItem();
  const unit = usePractising() ? 'play sats' : 'sats';
  const feeDue = balance.feeOwedSats - (balance.feeInDoubtSats ?? 0);
  return (
    <>
      <WalletTroubles balance={balance} onHalt={<RestoreButton />} atHeld={tab === 'held'} />
      <Stats
        stats={[
          { name: 'Balance', value: number(balance.totalSats), unit },
          { name: 'On its way in', value: number(balance.incomingSats), unit },
          { name: 'On its way out', value: number(balance.outgoingSats), unit },
          { name: 'Held for you', value: number(balance.heldSats), unit },
        ]}
      />
      {feeDue > 0 && !balance.feeTrouble && (
        <Callout tone="neutral">
          The balance includes {sats(feeDue)} owed as the platform fee, which Boxseat pays by
          itself.
        </Callout>
      )}
    </>
  );
}

function Books({ balance }: { balance: Balance }) {
  const tab = useItem();
  const retired = useRetired();
  return (
    <>
      {retired ? (
        <Callout tone="neutral">
          This seat has moved to another computer, and its money with it. These are its records up
          to the move.
        </Callout>
      ) : (
        <Funds balance={balance} />
      )}
      <Card title="Kept in the last 30 days">
        <div className="chart">
          <Suspense>
            <EarningsChart />
          </Suspense>
        </div>
      </Card>
      <div className="card">
        <Tabs
          label="Records"
          value={tab}
          onChange={(id) => go('wallet', id)}
          tabs={[
            { id: 'ledger', name: 'Ledger', content: <Ledger /> },
            { id: 'transfers', name: 'Transfers', content: <Transfers /> },
            { id: 'held', name: 'Held payments', content: <HeldPayments /> },
            { id: 'debtors', name: 'Unpaid work', content: <Debtors /> },
            { id: 'mints', name: 'Mints', content: <Mints mints={balance.mints} /> },
          ].filter(({ id }) => !retired || id === 'ledger' || id === 'transfers')}
        />
      </div>
    </>
  );
}

export default function WalletScreen() {
  const query = useQuery('balance', ['wallet', 'settings']);
  const retired = useRetired();
  const mints = query.data?.mints ?? [];
  return (
    <Page
      title="Wallet"
      actions={
        !retired && (
          <>
            <RestoreButton />
            <DialogButton
              icon={ArrowDownToLine}
              dialog={(onClose) => <Receive onClose={onClose} />}
            >
              Receive
            </DialogButton>
            <DialogButton
              icon={ArrowUpFromLine}
              dialog={(onClose) => <Send mints={mints} onClose={onClose} />}
            >
              Send
            </DialogButton>
            <DialogButton
              kind="primary"
              icon={Zap}
              dialog={(onClose) => <Withdraw mints={mints} onClose={onClose} />}
            >
              Withdraw
            </DialogButton>
          </>
        )
      }
    >
      <Loaded query={query}>{(balance) => <Books balance={balance} />}</Loaded>
    </Page>
  );
}
