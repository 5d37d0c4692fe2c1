import { ArrowLeftRight } from 'lucide-react';
import type { Transfer, TransferKind } from '../../preload/contract.ts';
import { useRetired } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { wordsFor } from '../state/plain-words.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { hostOf, moment, number, shortened } from '../ui/format.ts';
import { Chip, Empty, type Tone } from '../ui/status.tsx';
import { JobLink } from './job-link.tsx';
import { tellOutcome } from './outcome.ts';
import { PagedTable } from './paged.tsx';
import { SentToken } from './tokens.tsx';

const KINDS: Record<TransferKind, [name: string, sign: string]> = {
  payment: ['Payment for a job', '+'],
  receive: ['Token received', '+'],
  restore: ['Restored', '+'],
  send: ['Token sent', '−'],
  withdrawal: ['Withdrawal', '−'],
  sweep: ['Automatic withdrawal', '−'],
  fee: ['Platform fee', '−'],
  merge: ['Small coins merged', ''],
  spent_elsewhere: ['Spent by another user of this key', '−'],
};

const STATES: Record<Transfer['state'], [name: string, tone: Tone]> = {
  pending: ['Pending', 'warn'],
  done: ['Settled', 'good'],
  failed: ['Failed', 'bad'],
  unclaimed: ['Not claimed yet', 'accent'],
  taken_back: ['Taken back', 'neutral'],
};

function What({ id, kind, state, mint, destination, reason, offerId, job }: Transfer) {
  const retired = useRetired();
  const takeBack = async () => tellOutcome(await ask('takeBack', id), 'Took back');
  return (
    <div className="row wrapping">
      <div className="grow">
        {KINDS[kind][0]}{' '}
        <span className="soft">
          {destination ? `to ${shortened(destination, 16)}` : `at ${hostOf(mint)}`}
        </span>
        <JobLink offerId={offerId} job={job} />
        {reason && <p className="soft small">{wordsFor(reason)}</p>}
      </div>
      {state === 'unclaimed' && !retired && (
        <>
          <DialogButton dialog={(onClose) => <SentToken transferId={id} onClose={onClose} />}>
            Show
          </DialogButton>
          <Button onClick={takeBack}>Take back</Button>
        </>
      )}
    </div>
  );
}

export function Transfers() {
  return (
    <PagedTable
      request="transfers"
      label="Transfers"
      empty={
        <Empty icon={ArrowLeftRight} title="No money has moved yet">
          Everything that enters or leaves the wallet appears here.
        </Empty>
      }
      columns={[
        { name: 'When', cell: ({ at }) => <span className="soft figure">{moment(at)}</span> },
        { name: 'What', fit: 'wrap', cell: (transfer) => <What {...transfer} /> },
        {
          name: 'State',
          cell: ({ state, reason }) =>
            reason?.code === 'dismissed' ? (
              <Chip>Dismissed</Chip>
            ) : (
              <Chip tone={STATES[state][1]}>{STATES[state][0]}</Chip>
            ),
        },
        { name: 'Fee', fit: 'number', cell: ({ feeSats }) => number(feeSats) },
        {
          name: 'Sats',
          fit: 'number',
          // A failed transfer moved nothing.
          cell: ({ kind, state, sats }) =>
            state === 'failed' ? (
              <s className="soft">{number(sats)}</s>
            ) : (
              `${KINDS[kind][1]}${number(sats)}`
            ),
        },
      ]}
    />
  );
}
