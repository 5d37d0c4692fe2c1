import type { Cancel } from '../platform/clock.ts';
import type {
  Debtor,
  MarketOverview,
  Notice,
  OfferDetail,
  OfferQuery,
  OfferRow,
  PeerViolation,
  SeatStatus,
} from '../api/views/market.ts';
import type { Memberships } from './swarms/memberships.ts';

export type * from '../api/views/market.ts';

/** The store's change feed (`seat`, `offers`, `peers`) says when to read again. */
export interface SeatControls {
  status(): SeatStatus;
  /** Newest first. */
  offers(query: OfferQuery): OfferRow[];
  /** The same, in slices, since a search may have to read every offer. */
  searchOffers(query: OfferQuery): Promise<OfferRow[]>;
  offer(id: string): OfferDetail | undefined;
  market(): MarketOverview;
  /** Buyers who owe for delivered work, largest debt first. */
  debtors(): Debtor[];
  writeOff(offerId: string): void;
  /** It takes no further turn. One that is under way is still delivered. */
  endSession(offerId: string): void;
  violationCounts(): Record<string, number>;
  violations(clause: string): PeerViolation[];
  /** Claims an offer that waits for approval, or that only the operator's own terms refused. */
  approve(offerId: string): void;
  skip(offerId: string): void;
  /** After the reviewer failed or was silent. */
  reviewAgain(offerId: string): void;
  swarms: Pick<Memberships, 'list' | 'findOpen' | 'join' | 'leave'>;
  /** `paused` survives a restart. */
  setHold(code: 'paused' | 'draining' | 'low_battery', held: boolean): void;
  /** After sleep, or on request: reconnect, catch up and announce. */
  wake(): void;
  onNotice(listener: (notice: Notice) => void): Cancel;
}
