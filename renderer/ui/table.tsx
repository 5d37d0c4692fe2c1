import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { Key, ReactNode } from 'react';
import { Button } from './button.tsx';

export interface Column<Row> {
  name: string;
  /** A `wide` column takes the spare room, and cuts its text short. */
  fit?: 'number' | 'wide' | 'wrap';
  cell: (row: Row) => ReactNode;
}

export function Table<Row>(props: {
  label: string;
  rows: Row[];
  keyOf: (row: Row) => Key;
  columns: Column<Row>[];
}) {
  const { label, rows, keyOf, columns } = props;
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ name, fit }) => (
            <th key={name} scope="col" className={fit}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ name, fit, cell }) => (
              <td key={name} className={fit}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Each handler is absent at its end of the list. */
export function Pager({ onNewer, onOlder }: { onNewer?: () => void; onOlder?: () => void }) {
  if (!onNewer && !onOlder) return null;
  return (
    <div className="pager">
      <Button icon={ChevronLeft} disabled={!onNewer} data-repeats onClick={onNewer}>
        Newer
      </Button>
      <Button icon={ChevronRight} disabled={!onOlder} data-repeats onClick={onOlder}>
        Older
      </Button>
    </div>
  );
}
