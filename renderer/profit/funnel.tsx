import { Inbox } from 'lucide-react';
import type { FunnelStage, LostOffer } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { useQuery } from '../state/use-query.ts';
import { asWords, duration, number, sats, shortened } from '../ui/format.ts';
import { Card } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';

/** For the codes that name a trade's state, which read oddly as a reason. */
const DROPS: Record<string, string> = {
  claimed: 'Waiting for the award',
  released: 'No award came',
  lost: 'Another seller won',
  awarded: 'Still running',
  delivered: 'Not paid yet',
  accepted: 'Accepted, not paid',
  below_rate: 'Below your price',
  below_margin: 'Below your margin',
  cost_cap: 'Stopped by the stop-loss',
};

function Drops({ drops }: FunnelStage) {
  return drops.map(({ code, offers, example }, index) => (
    <span key={code} title={example}>
      {index > 0 && ' · '}
      {DROPS[code] ?? asWords(code)} <strong className="figure">{number(offers)}</strong>
    </span>
  ));
}

function Stages({ stages }: { stages: FunnelStage[] }) {
  const seen = stages[0]?.offers;
  if (!seen) return <Empty icon={Inbox} title="No offers for this seat in these days" />;
  return (
    <Table
      label="From offer to payment"
      rows={stages}
      keyOf={({ name }) => name}
      columns={[
        { name: 'Stage', cell: ({ name }) => asWords(name) },
        { name: 'Offers', fit: 'number', cell: ({ offers }) => number(offers) },
        {
          name: 'Share',
          cell: ({ offers }) => (
            <span className="funnel-bar">
              <span style={{ width: `${(100 * offers) / seen}%` }} />
            </span>
          ),
        },
        {
          name: 'Why the others did not get this far',
          fit: 'wrap',
          cell: (stage) => <Drops {...stage} />,
        },
      ]}
    />
  );
}

const after = (secs?: number) => (secs === undefined ? 'Unknown' : duration(secs * 1000));

function Lost({ lost }: { lost: LostOffer[] }) {
  return (
    <Table
      label="Offers that others won"
      rows={lost}
      keyOf={({ offerId }) => offerId}
      columns={[
        {
          name: 'Offer',
          fit: 'wide',
          cell: ({ offerId, title }) => (
            <button type="button" className="link clipped" onClick={() => go('offers', offerId)}>
              {title}
            </button>
          ),
        },
        { name: 'Price', fit: 'number', cell: ({ amount }) => sats(amount) },
        {
          name: 'Won by',
          cell: ({ winner = 'Unknown', winnerName }) => (
            <bdi title={winner}>{shortened(winnerName ?? winner, 10)}</bdi>
          ),
        },
        { name: 'They claimed after', fit: 'number', cell: ({ winnerSecs }) => after(winnerSecs) },
        { name: 'You claimed after', fit: 'number', cell: ({ ourSecs }) => after(ourSecs) },
      ]}
    />
  );
}

export function FunnelView() {
  return (
    <Loaded query={useQuery('funnel', ['seat', 'profit'])}>
      {({ days, stages, lost }) => (
        <>
          <Card title={`Offers of the last ${days} days`} flush>
            <Stages stages={stages} />
          </Card>
          {lost.length > 0 && (
            <Card title="Offers that others won" flush>
              <Lost lost={lost} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
