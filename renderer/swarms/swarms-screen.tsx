import './swarms.css';
import { Network, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { OpenSwarm } from '../../preload/contract.ts';
import { buyerName, buyerRecord } from '../offers/offer-words.tsx';
import { queryClient } from '../state/queries.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Card, Page } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { JoinDialog } from './join-dialog.tsx';
import { MembershipCard } from './membership-card.tsx';

const COLUMNS: Column<OpenSwarm>[] = [
  {
    name: 'Swarm',
    fit: 'wide',
    cell: ({ name, about }) => (
      <>
        <strong className="clipped">
          <bdi>{name}</bdi>
        </strong>
        <span className="clipped soft">
          <bdi>{about}</bdi>
        </span>
      </>
    ),
  },
  {
    name: 'Buyer',
    cell: ({ buyer }) => (
      <>
        <span className="clipped swarm-buyer">
          <bdi>{buyerName(buyer)}</bdi>
        </span>
        <span className="soft">{buyerRecord(buyer)}</span>
      </>
    ),
  },
  { name: 'Tasks', cell: ({ privateTasks }) => (privateTasks ? 'Private' : 'Public') },
];

const lookAgain = () => queryClient.refetchQueries({ queryKey: ['openSwarms'] });

export default function SwarmsScreen() {
  const mine = useQuery('swarms', ['swarms', 'seat', 'peers', 'settings']);
  // `peers` brings the buyers' names.
  const open = useQuery('openSwarms', ['peers', 'settings']);
  const [joining, setJoining] = useState<OpenSwarm>();
  const joinColumn: Column<OpenSwarm> = {
    name: 'Action',
    cell: (swarm) => <Button onClick={() => setJoining(swarm)}>Join…</Button>,
  };
  const isMember = ({ id }: OpenSwarm) => mine.data?.some((each) => each.id === id && each.joined);

  return (
    <Page title="Swarms">
      <p className="soft">
        A swarm is one buyer’s group of sellers. You give it some minutes each day, and the buyer
        sends your seat tasks at your price.
      </p>
      <Loaded query={mine}>
        {(swarms) => swarms.map((swarm) => <MembershipCard key={swarm.id} swarm={swarm} />)}
      </Loaded>
      <Card
        title="Open swarms"
        flush
        actions={
          <Button icon={RefreshCw} onClick={lookAgain}>
            Look again
          </Button>
        }
      >
        <Loaded query={open}>
          {(swarms) => {
            const rows = swarms.filter((swarm) => !isMember(swarm));
            return rows.length > 0 ? (
              <Table
                label="Open swarms"
                rows={rows}
                keyOf={({ id }) => id}
                columns={[...COLUMNS, joinColumn]}
              />
            ) : (
              <Empty
                icon={Network}
                title={
                  swarms.length > 0
                    ? 'You are in every open swarm'
                    : 'No swarm is open on this market'
                }
              />
            );
          }}
        </Loaded>
      </Card>
      {joining && <JoinDialog swarm={joining} onClose={() => setJoining(undefined)} />}
    </Page>
  );
}
