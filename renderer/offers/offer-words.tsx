import type { BuyerRecord, Lane, OfferRow, TurnView, Verdict } from '../../preload/contract.ts';
import { asWords, sats, shortened } from '../ui/format.ts';
import { Chip, type Tone } from '../ui/status.tsx';

export const LANES: Record<Lane, string> = {
  v1: 'Public (wire v1)',
  'v2-public': 'Public (wire v2)',
  'v2-private-targeted': 'Private, to one seller',
  'v2-private-open': 'Private, open pool',
};

const TONES: Record<TurnView['state'] | Verdict, Tone> = {
  refused: 'warn',
  dropped: 'neutral',
  waiting: 'warn',
  skipped: 'neutral',
  unreadable: 'bad',
  claimed: 'accent',
  released: 'neutral',
  lost: 'neutral',
  awarded: 'accent',
  failed: 'bad',
  delivered: 'accent',
  held_in_review: 'warn',
  accepted: 'accent',
  rejected: 'bad',
  paid: 'good',
};

export function StateChip({ state }: Pick<TurnView, 'state'>) {
  return <Chip tone={TONES[state]}>{state === 'awarded' ? 'Working' : asWords(state)}</Chip>;
}

export function OfferChip({ offer }: { offer: OfferRow }) {
  const state = offer.trade?.state ?? offer.verdict;
  const asking = state === 'waiting' && offer.decision.code === 'needs_approval';
  return <Chip tone={TONES[state]}>{asking ? 'Needs approval' : asWords(state)}</Chip>;
}

export const reasonFor = (offer: OfferRow) => offer.trade?.reason ?? offer.decision;

/** The deadline matters only until the work is delivered or given up. */
export function isOpen({ trade, verdict, session }: OfferRow): boolean {
  if (!trade) return verdict !== 'unreadable';
  return trade.state === 'claimed' || (trade.state === 'awarded' && !session?.turns);
}

export const priceOf = ({ amount, verdict }: OfferRow) =>
  verdict === 'unreadable' ? '' : sats(amount);

export const buyerName = (buyer: Pick<BuyerRecord, 'name' | 'pubkey'>) =>
  buyer.name || shortened(buyer.pubkey);

export function buyerRecord({ standing, paidJobs, unpaidJobs }: BuyerRecord): string {
  const history = [paidJobs > 0 && `${paidJobs} paid`, unpaidJobs > 0 && `${unpaidJobs} unpaid`];
  const known = history.filter(Boolean).join(', ') || 'no jobs yet';
  return `${{ named: 'Allowed', blocked: 'Blocked', stranger: 'Stranger' }[standing]} · ${known}`;
}
