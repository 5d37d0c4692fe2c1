import { Inbox } from 'lucide-react';
import type { SeatOverview } from '../../preload/contract.ts';
import { buyerName, OfferChip } from '../offers/offer-words.tsx';
import { profitOf } from '../profit/words.tsx';
import { OutdatedBackup } from '../settings/outdated-backup.tsx';
import { NoSeat, StartFailure } from '../shell/no-seat.tsx';
import { go, useApp, useRetired } from '../state/app.ts';
import { inPlainWords } from '../state/plain-words.ts';
import { useRunsApart } from '../state/seats.ts';
import { useQuery } from '../state/use-query.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { hostOf, moment, number, sats, shortened } from '../ui/format.ts';
import { Card, Facts, Page, Stats } from '../ui/layout.tsx';
import { Callout, Chip, Empty, Loaded, ReasonCallout } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { Approvals } from './approvals.tsx';
import { Headline, PauseButton } from './headline.tsx';
import { PracticeCard } from './practice-card.tsx';
import { WalletNotes } from './wallet-notes.tsx';
import { StopButton } from './stop-seat.tsx';
import { UnreadableOffers } from '../offers/unreadable-offers.tsx';

const DIRECT_OFFERS = { open: 'From anyone', named: 'From buyers you name', closed: 'From nobody' };

function Listing({ status: { listing, npub, relay } }: SeatOverview) {
  return (
    <Card
      title="Your listing, as buyers see it"
      actions={
        <Button kind="quiet" onClick={() => go('settings', 'selling')}>
          Edit
        </Button>
      }
    >
      <div>
        <div className="row">
          <strong className="clipped">{listing.name}</strong>
          {listing.accepting && relay.state === 'online' ? (
            <Chip tone="good">Accepting work</Chip>
          ) : (
            <Chip>Not accepting</Chip>
          )}
        </div>
        <p className="soft">{listing.about}</p>
      </div>
      <Facts
        facts={{
          'Public key': (
            <span className="row">
              <code>{shortened(npub, 12)}</code>
              <CopyButton text={npub} label="Copy your npub" />
            </span>
          ),
          Price: `From ${sats(listing.rateSats)} a job`,
          Agents: listing.agents.join(', '),
          'Direct offers': DIRECT_OFFERS[listing.admitsTargeted],
          'Open pool': listing.admitsPool ? 'Claims from it' : 'Leaves it alone',
          'Paid at': listing.mints.map(hostOf).join(', '),
        }}
      />
    </Card>
  );
}

function LatestJobs() {
  const query = useQuery('offers', ['offers'], { verdict: 'claimed', limit: 6 });
  return (
    <Card
      title="Latest jobs"
      flush
      actions={
        <Button kind="quiet" onClick={() => go('offers')}>
          All offers
        </Button>
      }
    >
      <Loaded query={query}>
        {(offers) =>
          offers.length === 0 ? (
            <Empty icon={Inbox} title="No jobs yet">
              Each offer that your seat claims appears here, from the claim to the payment.
            </Empty>
          ) : (
            <Table
              label="Latest jobs"
              rows={offers}
              keyOf={({ id }) => id}
              columns={[
                {
                  name: 'Task',
                  fit: 'wide',
                  cell: ({ id, title }) => (
                    <button type="button" className="link clipped" onClick={() => go('offers', id)}>
                      {title || 'Untitled'}
                    </button>
                  ),
                },
                {
                  name: 'Buyer',
                  cell: ({ buyer }) => <bdi>{shortened(buyerName(buyer), 12)}</bdi>,
                },
                { name: 'Price', fit: 'number', cell: ({ amount }) => sats(amount) },
                { name: 'State', cell: (offer) => <OfferChip offer={offer} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}

function Today({ seat, unit }: { seat: SeatOverview; unit: string }) {
  const { today, lastHeartbeatAt } = seat.status;
  const { today: sums, warnings = [] } =
    useQuery('profitGlance', ['profit', 'wallet', 'seat']).data ?? {};
  const openProfit = <Button onClick={() => go('profit')}>Open Profit</Button>;
  return (
    <>
      {warnings.map((warning) => (
        <ReasonCallout key={warning.code} tone="warn" reason={warning} action={openProfit} />
      ))}
      <Stats
        stats={[
          { name: 'Kept today, after fees', value: sums ? number(sums.keptSats) : '…', unit },
          { name: 'Profit today', value: sums ? profitOf(sums) : '…' },
          { name: 'Jobs today', value: number(today.jobs) },
          { name: 'Balance', value: number(seat.balanceSats), unit },
          { name: 'Last heartbeat', value: lastHeartbeatAt ? moment(lastHeartbeatAt) : 'None yet' },
        ]}
      />
    </>
  );
}

export function HomeScreen() {
  const overview = useApp((app) => app.overview);
  const [runsApart, retired] = [useRunsApart(), useRetired()];
  if (!overview?.seat) {
    return (
      <Page title="Home">
        <NoSeat />
      </Page>
    );
  }
  const { seat, failure, market, state } = overview;
  const practising = market === 'practice';
  const unit = practising ? 'play sats' : 'sats';
  return (
    <Page
      title="Home"
      actions={
        <>
          {state === 'running' && !seat.status.paused && !retired && <PauseButton />}
          {runsApart && <StopButton />}
        </>
      }
    >
      {failure ? <StartFailure failure={failure} /> : <Headline state={state} seat={seat} />}
      {seat.warnings.map((warning) => (
        <Callout key={warning} tone="warn">
          {inPlainWords(warning)}
        </Callout>
      ))}
      {seat.walletTrouble && !retired && <WalletNotes />}
      {!retired && <OutdatedBackup />}
      <Approvals />
      <UnreadableOffers action={<Button onClick={() => go('offers')}>Open Offers</Button>} />
      {!retired && <Today seat={seat} unit={unit} />}
      <div className="columns">
        {practising ? <PracticeCard seat={seat} /> : <LatestJobs />}
        <Listing {...seat} />
      </div>
      {practising && <LatestJobs />}
    </Page>
  );
}
