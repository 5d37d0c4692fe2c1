import { type ReactNode, useState } from 'react';
import type { OutputOf } from '../../preload/contract.ts';
import { useQuery } from '../state/use-query.ts';
import { Loaded } from '../ui/status.tsx';
import { type Column, Pager, Table } from '../ui/table.tsx';

const PAGE = 25;
type Listing = 'ledger' | 'transfers' | 'heldPayments';

interface PagedProps<Name extends Listing> {
  request: Name;
  label: string;
  columns: Column<OutputOf<Name>[number]>[];
  empty: ReactNode;
  footer?: ReactNode;
}

/** One page of the wallet's records at a time, newest first. */
export function PagedTable<Name extends Listing>({
  request,
  label,
  columns,
  empty,
  footer,
}: PagedProps<Name>) {
  const [cursors, setCursors] = useState<number[]>([]);
  // One row more than is shown tells whether there is another page.
  const query = useQuery<Listing>(request, ['wallet'], { before: cursors.at(-1), limit: PAGE + 1 });
  return (
    <Loaded query={query}>
      {(found) => {
        if (found.length === 0 && cursors.length === 0) return empty;
        const rows = found.slice(0, PAGE) as OutputOf<Name>[number][];
        const last = found.length > PAGE ? found[PAGE - 1] : undefined;
        return (
          <>
            <Table label={label} rows={rows} keyOf={({ id }) => id} columns={columns} />
            <Pager
              onNewer={cursors.length > 0 ? () => setCursors(cursors.slice(0, -1)) : undefined}
              onOlder={last && (() => setCursors([...cursors, last.id]))}
            />
            {footer}
          </>
        );
      }}
    </Loaded>
  );
}
