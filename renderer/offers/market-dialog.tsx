import { Users } from 'lucide-react';
import { useQuery } from '../state/use-query.ts';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { count, moment, number, sats } from '../ui/format.ts';
import { Stats } from '../ui/layout.tsx';
import { Chip, Empty, Loaded } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { buyerName } from './offer-words.tsx';

export function MarketDialog({ onClose }: Closable) {
  const query = useQuery('market', ['peers']);
  return (
    <Dialog title="Going rates and other seats" wide onClose={onClose}>
      <Loaded query={query}>
        {({ goingRate, seats }) => (
          <>
            {goingRate ? (
              <>
                <p className="soft">From {count(goingRate.offers, 'offer')} in the last day.</p>
                <Stats
                  stats={[
                    { name: 'Low', value: number(goingRate.low), unit: 'sats' },
                    { name: 'Median', value: number(goingRate.median), unit: 'sats' },
                    { name: 'High', value: number(goingRate.high), unit: 'sats' },
                  ]}
                />
              </>
            ) : (
              <p className="soft">Your seat has seen no offers in the last day.</p>
            )}
            <div className="card">
              {seats.length === 0 ? (
                <Empty icon={Users} title="No other seats are live">
                  A seat appears here when its heartbeat reaches the relay.
                </Empty>
              ) : (
                <Table
                  label="Other seats"
                  rows={seats}
                  keyOf={({ pubkey }) => pubkey}
                  columns={[
                    {
                      name: 'Seat',
                      fit: 'wide',
                      cell: (seat) => (
                        <>
                          <bdi>{buyerName(seat)}</bdi>{' '}
                          <bdi className="soft">{seat.agents.join(', ')}</bdi>
                        </>
                      ),
                    },
                    { name: 'Price', fit: 'number', cell: ({ rateSats }) => sats(rateSats) },
                    {
                      name: 'State',
                      cell: ({ accepting }) =>
                        accepting ? <Chip tone="good">Accepting</Chip> : <Chip>Not accepting</Chip>,
                    },
                    {
                      name: 'Last heartbeat',
                      cell: ({ weight, seenAt }) => (
                        <span className="row figure">
                          <meter value={weight} aria-label="How fresh it is" /> {moment(seenAt)}
                        </span>
                      ),
                    },
                  ]}
                />
              )}
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
