import './offers.css';
import { Inbox, SearchX, Users } from 'lucide-react';
import { useState } from 'react';
import type { Config } from '../../preload/contract.ts';
import { useItem, usePractising } from '../state/app.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { complain } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { SearchBox, Segmented, SwitchField } from '../ui/fields.tsx';
import { Page } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/status.tsx';
import { MarketDialog } from './market-dialog.tsx';
import { OfferPane } from './offer-detail.tsx';
import { OfferList } from './offer-list.tsx';
import { PostTaskButton } from './post-task.tsx';
import { UnreadableOffers } from './unreadable-offers.tsx';
import { type OfferFilter, useOfferFeed } from './use-offer-feed.ts';

const FILTERS = {
  all: 'All',
  waiting: 'Waiting',
  claimed: 'Claimed',
  held_in_review: 'Held',
  rejected: 'Rejected',
  failed: 'Failed',
  skipped: 'Skipped',
  unreadable: 'Unreadable',
};

function filterFor(name: keyof typeof FILTERS): OfferFilter {
  if (name === 'all') return {};
  const isOfTrade = name === 'held_in_review' || name === 'rejected' || name === 'failed';
  return isOfTrade ? { state: name } : { verdict: name };
}

function ApproveFirst() {
  const settings = useQuery('settings', ['settings']).data;
  if (settings?.problem) return null;
  const values = settings?.values as Config | undefined;
  const save = (approve_first: boolean) =>
    void ask('saveSettings', { seller: { approve_first } }).catch((error: unknown) =>
      complain(reasonOf(error)),
    );
  return (
    <SwitchField
      label="Ask me first"
      value={values?.seller.approve_first === true}
      onChange={save}
    />
  );
}

function Feed({ search, filter }: { search: string; filter: keyof typeof FILTERS }) {
  const { query, answered, look } = useOfferFeed({
    search: search || undefined,
    ...filterFor(filter),
  });
  const none =
    search || filter !== 'all' ? (
      <Empty icon={SearchX} title="No offers match">
        Try other words, or another filter.
      </Empty>
    ) : (
      <Empty icon={Inbox} title="No offers yet">
        Each offer appears here as it is posted, with what your seat decided and why.
      </Empty>
    );
  return (
    <div className="pane">
      <Loaded query={query}>
        {(offers) =>
          offers.length > 0 ? <OfferList key={answered} offers={offers} onLook={look} /> : none
        }
      </Loaded>
    </div>
  );
}

export default function OffersScreen() {
  const selected = useItem();
  const practising = usePractising();
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState<keyof typeof FILTERS>('all');
  return (
    <Page
      title="Offers"
      flush
      actions={
        <>
          <ApproveFirst />
          <DialogButton icon={Users} dialog={(onClose) => <MarketDialog onClose={onClose} />}>
            Going rates
          </DialogButton>
          {practising && <PostTaskButton />}
        </>
      }
    >
      <div className="toolbar">
        <SearchBox label="Search offers" value={search} onChange={setSearch} />
        <Segmented label="Show" options={FILTERS} value={filter} onChange={setFilter} />
      </div>
      <div className="banners">
        <UnreadableOffers
          action={<Button onClick={() => setFilter('unreadable')}>Show them</Button>}
        />
      </div>
      <div className="split offer-split">
        <Feed search={search.trim()} filter={filter} />
        {selected && <OfferPane key={selected} id={selected} />}
      </div>
    </Page>
  );
}
