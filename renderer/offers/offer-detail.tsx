import { Ban, Check, Hourglass, ListChecks, UserCheck } from 'lucide-react';
import { useState } from 'react';
import type { BuyerRecord, InputOf, OfferDetail } from '../../preload/contract.ts';
import { OutlookSums } from '../profit/offer-outlook.tsx';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { wordsFor } from '../state/plain-words.ts';
import { useQuery } from '../state/use-query.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { DetailPane } from '../ui/detail-pane.tsx';
import { moment, shortened } from '../ui/format.ts';
import { Facts, Tabs } from '../ui/layout.tsx';
import { RawEvent } from '../ui/raw-event.tsx';
import { Empty, Loaded } from '../ui/status.tsx';
import { Countdown, useIsBefore } from '../ui/time.tsx';
import { Conversation } from './conversation.tsx';
import { JobPayments } from './job-payments.tsx';
import { AskAgain, ReviewChip, ReviewRating } from './offer-review.tsx';
import { buyerRecord, isOpen, LANES, OfferChip, priceOf, reasonFor } from './offer-words.tsx';

const EVENT_NAMES: Record<number, string | undefined> = {
  3400: 'Receipt',
  3401: 'Offer',
  3402: 'Claim',
  3403: 'Result',
  3404: 'Feedback',
  3405: 'Award',
  3406: 'Accept',
  3407: 'Reject',
  3408: 'Review verdict',
  3409: 'Review request',
  3412: 'Follow-up',
};

function StandingButtons({ buyer }: { buyer: BuyerRecord }) {
  const make = (standing: InputOf<'setStanding'>['standing']) => () =>
    ask('setStanding', { buyer: buyer.pubkey, standing });
  if (buyer.standing === 'blocked')
    return <Button onClick={make('unblocked')}>Unblock buyer</Button>;
  return (
    <>
      {buyer.standing === 'stranger' && (
        <Button icon={UserCheck} onClick={make('named')}>
          Allow buyer
        </Button>
      )}
      <Button icon={Ban} onClick={make('blocked')}>
        Block buyer
      </Button>
    </>
  );
}

// No approval can mend these.
const BEYOND_CLAIMING = ['other_seller', 'buyer_blocked', 'already_awarded', 'deadline_passed'];

function Actions({ offer }: { offer: OfferDetail }) {
  const { id, verdict, decision, trade, buyer } = offer;
  const open = useIsBefore(offer.deadline);
  const waiting = open && verdict === 'waiting';
  const overrulable = open && verdict === 'skipped' && !BEYOND_CLAIMING.includes(decision.code);
  // A claim by hand overrides the review, so it is not the button to press without a thought.
  const unreviewed = offer.review !== undefined && offer.review.unsafe === undefined;
  const claim = unreviewed ? 'Claim unreviewed' : 'Claim';
  return (
    <div className="row wrapping">
      {(waiting || overrulable) && (
        <Button
          kind={waiting && !unreviewed ? 'primary' : 'plain'}
          icon={Check}
          onClick={() => ask('claimOffer', id)}
        >
          {waiting ? claim : 'Claim anyway'}
        </Button>
      )}
      {waiting && <Button onClick={() => ask('skipOffer', id)}>Skip</Button>}
      {waiting && <AskAgain offer={offer} />}
      {trade?.missionId && (
        <Button icon={ListChecks} onClick={() => go('missions', trade.missionId)}>
          Open the mission
        </Button>
      )}
      <StandingButtons buyer={buyer} />
    </div>
  );
}

function addressee({ targeted, decision }: OfferDetail): string {
  if (!targeted) return 'The open pool';
  return decision.code === 'other_seller' ? 'Another seller' : 'You';
}

function Task({ offer }: { offer: OfferDetail }) {
  const { brief, buyer, lane } = offer;
  const { agent, family, model, capabilities = [] } = brief?.wants ?? {};
  const base = brief?.contribution;
  return (
    <div className="padded stack">
      {brief ? (
        <pre className="inert">{brief.task}</pre>
      ) : (
        <p className="soft">The task’s text is not available to this seat.</p>
      )}
      <Facts
        facts={{
          Buyer: buyer.name && <bdi>{buyer.name}</bdi>,
          'Buyer’s key': (
            <span className="row">
              <code>{shortened(buyer.pubkey, 8)}</code>
              <CopyButton text={buyer.pubkey} label="Copy the buyer’s key" />
            </span>
          ),
          'With you': buyerRecord(buyer),
          Kind: lane && LANES[lane],
          'Addressed to': lane && addressee(offer),
          Posted: moment(offer.createdAt),
          Deadline: lane && moment(offer.deadline),
          Output: brief?.requestedOutput,
          'Asks for': [agent, family, model, ...capabilities].filter(Boolean).join(', '),
          Repository:
            base && `${base.cloneUrl} (${base.baseBranch} at ${base.baseOid.slice(0, 10)})`,
          'Input files': brief?.inputs.map(({ path }) => path).join(', '),
        }}
      />
    </div>
  );
}

function Detail({ offer }: { offer: OfferDetail }) {
  const [tab, setTab] = useState<string>();
  const { session } = offer;
  const latest = offer.turns.findLast(({ missionId }) => missionId)?.id ?? offer.id;
  const timeline = (
    <div className="padded">
      <ol className="timeline">
        {offer.timeline.map(({ at, sentence }, index) => (
          <li key={index} className="row top">
            <p className="grow">{sentence}</p>
            <p className="soft small figure">{moment(at)}</p>
          </li>
        ))}
      </ol>
    </div>
  );
  const events = (
    <div className="padded">
      {offer.events.map((event) => (
        <RawEvent key={event.id} event={event}>
          <span className="grow">{EVENT_NAMES[event.kind] ?? `Kind ${event.kind}`}</span>
          <code className="soft">{shortened(event.id)}</code>
        </RawEvent>
      ))}
    </div>
  );
  return (
    <>
      <header className="pane-header">
        <h2>{offer.title || 'Untitled'}</h2>
        <div className="row wrapping figure">
          <OfferChip offer={offer} /> <ReviewChip offer={offer} /> <strong>{priceOf(offer)}</strong>
          <span className="soft">{isOpen(offer) && <Countdown to={offer.deadline} />}</span>
        </div>
        <p className="soft">{wordsFor(reasonFor(offer))}</p>
        <ReviewRating offer={offer} />
        {offer.trade && offer.trade.state !== 'paid' && <JobPayments offerId={latest} />}
        <Actions offer={offer} />
      </header>
      <Tabs
        label="About this offer"
        value={tab}
        onChange={setTab}
        tabs={[
          ...(session
            ? [
                {
                  id: 'conversation',
                  name: 'Conversation',
                  content: <Conversation offer={offer} session={session} />,
                },
              ]
            : []),
          { id: 'task', name: 'Task', content: <Task offer={offer} /> },
          ...(offer.outlook
            ? [
                {
                  id: 'profit',
                  name: 'Expected profit',
                  content: <OutlookSums {...offer.outlook} />,
                },
              ]
            : []),
          { id: 'timeline', name: 'Timeline', content: timeline },
          { id: 'events', name: 'Raw events', content: events },
        ]}
      />
    </>
  );
}

export function OfferPane({ id }: { id: string }) {
  const query = useQuery('offer', ['offers', 'peers', 'settings'], id);
  return (
    <DetailPane name="Offer" onClose={() => go('offers')}>
      <Loaded query={query}>
        {(offer) =>
          offer ? (
            <Detail offer={offer} />
          ) : (
            <Empty icon={Hourglass} title="Your seat does not have this offer">
              It appears here as soon as the relay delivers it.
            </Empty>
          )
        }
      </Loaded>
    </DetailPane>
  );
}
