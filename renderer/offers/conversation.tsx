import './conversation.css';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { OfferDetail, SessionView, TurnView } from '../../preload/contract.ts';
import { usd } from '../profit/words.tsx';
import { go, usePractising } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { wordsFor } from '../state/plain-words.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { moment, sats } from '../ui/format.ts';
import { Callout, Chip, Loading } from '../ui/status.tsx';
import { StateChip } from './offer-words.tsx';

const DiffView = lazy(() => import('../missions/diff.tsx'));

function Changes({ missionId, number }: { missionId: string; number: number }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <div className="row">
        <Button
          icon={isOpen ? ChevronDown : ChevronRight}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          Changes
        </Button>
      </div>
      {isOpen && (
        <div className="turn-diff">
          <Suspense fallback={<Loading />}>
            <DiffView id={missionId} label={`Changes of turn ${number}`} />
          </Suspense>
        </div>
      )}
    </>
  );
}

function moneyOf({ paidSats, keptSats = 0, modelCostUsd }: TurnView): string {
  const paid = paidSats !== undefined && `Paid ${sats(paidSats)}, kept ${sats(keptSats)}`;
  const cost = modelCostUsd !== undefined && `Model cost ${usd(modelCostUsd)}`;
  return [paid, cost].filter(Boolean).join(' · ');
}

function Turn({ turn }: { turn: TurnView }) {
  const { number, message, state, reason, result, missionId } = turn;
  return (
    <li className="turn stack" aria-label={`Turn ${number}`}>
      <p className="row soft small">
        <strong className="grow">Turn {number}: the buyer</strong>
        <span className="figure">{moment(turn.askedAt)}</span>
      </p>
      {message !== undefined && <pre className="inert">{message}</pre>}
      <div className="turn-reply stack">
        <p className="row wrapping">
          <strong className="soft small">Your seat</strong>
          <StateChip state={state} />
          {result?.status === 'needs_input' && <Chip tone="warn">Asks a question</Chip>}
          {result?.status === 'out_of_time' && <Chip tone="warn">Ran out of time</Chip>}
        </p>
        {result?.text && <pre className="inert">{result.text}</pre>}
        {state === 'awarded' && <p className="soft">The agent is working on it.</p>}
        {reason && state !== 'paid' && state !== 'awarded' && (
          <p className="soft">{wordsFor(reason)}</p>
        )}
        {state === 'paid' && result?.contextReset && (
          <p className="soft">
            The agent could not resume its conversation, and was told the history.
          </p>
        )}
        {result?.commit && missionId && <Changes missionId={missionId} number={number} />}
        {missionId && (
          <p className="row small">
            <span className="grow soft figure">{moneyOf(turn)}</span>
            <button type="button" className="link" onClick={() => go('missions', missionId)}>
              Its mission
            </button>
          </p>
        )}
      </div>
    </li>
  );
}

function standingOf({ state, expiresAt = 0, reason }: SessionView): string {
  if (state === 'ended') return `The session has ended. ${reason ? wordsFor(reason) : ''}`;
  if (state !== 'parked') return 'The buyer pays the price again for each turn.';
  return `Parked until ${moment(expiresAt)}, holding no slot. The buyer can reply, and pays again.`;
}

function EndButton({ offerId }: { offerId: string }) {
  return (
    <DialogButton
      dialog={(onClose) => (
        <Dialog
          title="End the session?"
          submit="End the session"
          danger
          onSubmit={() => ask('endSession', offerId).then(onClose)}
          onClose={onClose}
        >
          <p>
            The buyer can ask for no further turn, and this cannot be undone. A turn that is running
            is still delivered.
          </p>
        </Dialog>
      )}
    >
      End…
    </DialogButton>
  );
}

function ReplyAsBuyer({ offerId }: { offerId: string }) {
  const [text, setText] = useState('');
  const send = async () => {
    await ask('replyAsPracticeBuyer', { offerId, text });
    setText('');
  };
  const close = (
    <Button onClick={() => ask('replyAsPracticeBuyer', { offerId })}>Close as the buyer</Button>
  );
  return (
    <Form submit="Send the reply" onSubmit={send} buttons={close}>
      <TextField
        label="Reply as the practice buyer"
        hint="It pays the same price again, in play sats."
        lines={3}
        required
        value={text}
        onChange={setText}
      />
    </Form>
  );
}

/** A session as one conversation: each message, what the seat made of it, and what it paid. */
export function Conversation({ offer, session }: { offer: OfferDetail; session: SessionView }) {
  const isPractice = usePractising();
  const isOpen = session.state !== 'ended';
  return (
    <div className="padded stack">
      <ol className="stack" aria-label="Turns">
        {offer.turns.map((turn) => (
          <Turn key={turn.id} turn={turn} />
        ))}
      </ol>
      <Callout tone="neutral" action={isOpen && <EndButton offerId={offer.id} />}>
        {standingOf(session)}
      </Callout>
      {isPractice && isOpen && <ReplyAsBuyer offerId={offer.id} />}
    </div>
  );
}
