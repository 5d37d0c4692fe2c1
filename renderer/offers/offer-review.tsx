import type { OfferDetail } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { wordsFor } from '../state/plain-words.ts';
import { Button } from '../ui/button.tsx';
import { Chip } from '../ui/status.tsx';
import { reasonFor } from './offer-words.tsx';

const CHIPS = {
  asked: <Chip tone="accent">Reviewer asked</Chip>,
  safe: <Chip tone="good">Reviewed as safe</Chip>,
  unsafe: <Chip tone="bad">Reviewed as unsafe</Chip>,
  failed: <Chip tone="warn">Review failed</Chip>,
  silent: <Chip tone="warn">Reviewer silent</Chip>,
};

/** What the market's reviewer made of the offer's task. */
export function OfferReview({ offer }: { offer: OfferDetail }) {
  const { id, review, verdict } = offer;
  if (!review) return null;
  const isSaidAbove = reasonFor(offer).code === review.reason.code;
  const isRated = review.unsafe !== undefined;
  const mayAskAgain = verdict === 'waiting' && !isRated && review.state !== 'asked';
  return (
    <div className="row wrapping">
      {CHIPS[review.state]}
      {isRated && !isSaidAbove && (
        <span className="soft">{wordsFor({ sentence: review.reason.sentence })}</span>
      )}
      {mayAskAgain && <Button onClick={() => ask('reviewOfferAgain', id)}>Ask again</Button>}
    </div>
  );
}
