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
export function ReviewChip({ offer }: { offer: OfferDetail }) {
  return offer.review && CHIPS[offer.review.state];
}

/** The reviewer's rating, unless it is the reason that the offer already gives. */
export function ReviewRating({ offer }: { offer: OfferDetail }) {
  const { review } = offer;
  if (review?.unsafe === undefined || reasonFor(offer).code === review.reason.code) return null;
  return <p className="soft">{wordsFor({ sentence: review.reason.sentence })}</p>;
}

export function AskAgain({ offer }: { offer: OfferDetail }) {
  const state = offer.review?.state;
  if (state !== 'failed' && state !== 'silent') return null;
  return <Button onClick={() => ask('reviewOfferAgain', offer.id)}>Ask again</Button>;
}
