import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowUp } from 'lucide-react';
import { type KeyboardEvent, memo, useEffect, useRef, useState } from 'react';
import type { OfferRow } from '../../preload/contract.ts';
import { ExpectedProfit } from '../profit/offer-outlook.tsx';
import { go, useItem } from '../state/app.ts';
import { inPlainWords } from '../state/plain-words.ts';
import { Button } from '../ui/button.tsx';
import { moment } from '../ui/format.ts';
import { Countdown } from '../ui/time.tsx';
import { buyerName, buyerRecord, isOpen, OfferChip, priceOf, reasonFor } from './offer-words.tsx';

const ROW_HEIGHT = 56;

const Cells = memo(function Cells({ offer }: { offer: OfferRow }) {
  const reason = inPlainWords(reasonFor(offer).sentence);
  return (
    <>
      <span>
        <bdi className="clipped offer-title">{offer.title || 'Untitled'}</bdi>
        <span className="clipped soft small">
          <bdi>{buyerName(offer.buyer)}</bdi> · {buyerRecord(offer.buyer)}
        </span>
      </span>
      <span className="offer-price figure">
        <span>{priceOf(offer)}</span>
        <span className="soft small">
          {isOpen(offer) ? <Countdown to={offer.deadline} /> : moment(offer.createdAt)}
        </span>
      </span>
      <span className="offer-decision">
        <span className="row">
          <OfferChip offer={offer} />
          <ExpectedProfit offer={offer} />
        </span>
        <span className="clipped soft small" title={reason}>
          {reason}
        </span>
      </span>
    </>
  );
});

interface OfferListProps {
  offers: OfferRow[];
  onLook: (first: number, last: number, following: boolean) => void;
}

export const OfferList = memo(function OfferList({ offers, onLook }: OfferListProps) {
  const selected = useItem();
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the React compiler is not used
  const list = useVirtualizer({
    count: offers.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const items = list.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const last = items.at(-1)?.index ?? 0;
  const following = !list.scrollOffset;
  useEffect(() => onLook(first, last, following), [onLook, first, last, following]);

  // Apart from the open offer, since in a narrow window that one hides the list.
  const [cursor, setCursor] = useState(selected);
  const choose = (id: string) => {
    setCursor(id);
    go('offers', id);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const at = offers.findIndex(({ id }) => id === cursor);
    const opens = event.key === 'Enter' || event.key === ' ';
    const steps = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: offers.length - 1 };
    const index = opens ? Math.max(at, 0) : (steps[event.key as keyof typeof steps] ?? -1);
    const offer = offers[index];
    if (!offer) return;
    event.preventDefault();
    if (opens || selected) choose(offer.id);
    else setCursor(offer.id);
    list.scrollToIndex(index);
  };
  const cursorInView = items.some(({ index }) => offers[index]?.id === cursor);

  /* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- a select cannot be virtualised; the keys are handled by the list */
  return (
    <div className="offer-list">
      <div
        ref={scroller}
        className="scroller"
        role="listbox"
        aria-label="Offers"
        aria-activedescendant={cursorInView ? `offer-${cursor}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const offer = offers[index];
            return (
              offer && (
                <div
                  key={offer.id}
                  id={`offer-${offer.id}`}
                  className={offer.id === cursor ? 'offer-row cursor' : 'offer-row'}
                  role="option"
                  aria-selected={offer.id === selected}
                  aria-posinset={index + 1}
                  aria-setsize={-1}
                  style={{ height: ROW_HEIGHT, top: start }}
                  onClick={() => choose(offer.id)}
                >
                  <Cells offer={offer} />
                </div>
              )
            );
          })}
        </div>
      </div>
      {!following && (
        <Button icon={ArrowUp} onClick={() => list.scrollToOffset(0)}>
          Back to the newest
        </Button>
      )}
    </div>
  );
});
