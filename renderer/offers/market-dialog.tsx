import { Users } from 'lucide-react';
import type { MarketOverview } from '../../preload/contract.ts';
import { useQuery } from '../state/use-query.ts';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { count, moment, number, sats } from '../ui/format.ts';
import { Stats } from '../ui/layout.tsx';
import { Chip, Empty, Loaded } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { buyerName } from './offer-words.tsx';

/** A seat counts for less as its last heartbeat ages. */
function weightedMedian(seats: MarketOverview['seats']) {
  let toHalfway = seats.reduce((total, { weight }) => total + weight, 0) / 2;
  const byPrice = seats.toSorted((a, b) => a.rateSats - b.rateSats);
  return byPrice.find(({ weight }) => (toHalfway -= weight) <= 0);
}

function Asking({ seats }: Pick<MarketOverview, 'seats'>) {
  const open = seats.filter(({ accepting }) => accepting);
  const middle = weightedMedian(open);
  if (!middle) return null;
  return (
    <p className="soft">
      The median price of {count(open.length, 'accepting seat')} is{' '}
      <strong>{sats(middle.rateSats)}</strong>. A fresher heartbeat counts for more.
    </p>
  );
}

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
                    { name: 'A quarter pay up to', value: number(goingRate.low), unit: 'sats' },
                    { name: 'Median', value: number(goingRate.median), unit: 'sats' },
                    { name: 'A quarter pay from', value: number(goingRate.high), unit: 'sats' },
                  ]}
                />
              </>
            ) : (
              <p className="soft">Your seat has seen no offers in the last day.</p>
            )}
            <Asking seats={seats} />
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
