import type { Entry } from './entry.ts';
import { V1_DELIVERY } from './v1-delivery.ts';
import { V1_EVENTS } from './v1-events.ts';
import { V2_EVENTS } from './v2-events.ts';
import { V2_MARKET } from './v2-market.ts';
import { V2_REVIEWS_AND_SWARMS } from './v2-reviews-swarms.ts';
import { V2_SESSIONS } from './v2-sessions.ts';

export const CATALOGUE: Entry[] = [
  ...V1_EVENTS,
  ...V1_DELIVERY,
  ...V2_EVENTS,
  ...V2_MARKET,
  ...V2_SESSIONS,
  ...V2_REVIEWS_AND_SWARMS,
];
