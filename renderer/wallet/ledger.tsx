import { Download, ReceiptText } from 'lucide-react';
import { usd } from '../profit/words.tsx';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { saveText } from '../state/files.ts';
import { Button } from '../ui/button.tsx';
import { moment, number, shortened } from '../ui/format.ts';
import { Empty } from '../ui/status.tsx';
import { PagedTable } from './paged.tsx';

export function Ledger() {
  return (
    <PagedTable
      request="ledger"
      label="Ledger"
      empty={
        <Empty icon={ReceiptText} title="No paid jobs yet">
          Each payment appears here with its fees and what you kept.
        </Empty>
      }
      footer={
        <div className="row table-footer">
          <span className="soft small grow">
            In sats. Kept is revenue less both fees. Profit, which also takes off the model cost,
            has a screen of its own.
          </span>
          <Button
            icon={Download}
            onClick={async () => saveText('boxseat-ledger.csv', await ask('ledgerCsv'))}
          >
            Export CSV
          </Button>
        </div>
      }
      columns={[
        { name: 'Paid', cell: ({ at }) => <span className="soft figure">{moment(at)}</span> },
        {
          name: 'Job',
          fit: 'wide',
          cell: ({ offerId, title, turn }) => (
            <button type="button" className="link clipped" onClick={() => go('offers', offerId)}>
              {turn && `Turn ${turn}: `}
              {title || shortened(offerId)}
            </button>
          ),
        },
        { name: 'Revenue', fit: 'number', cell: (row) => number(row.priceSats) },
        { name: 'Mint fee', fit: 'number', cell: (row) => number(row.mintFeeSats) },
        { name: 'Platform fee', fit: 'number', cell: (row) => number(row.platformFeeSats) },
        { name: 'Kept', fit: 'number', cell: (row) => <strong>{number(row.keptSats)}</strong> },
        { name: 'Model cost', fit: 'number', cell: (row) => usd(row.modelCostUsd) },
      ]}
    />
  );
}
