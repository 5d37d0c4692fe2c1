import type { Notice } from './views/market.ts';
import type { Overview } from './views/overview.ts';

/** What the store's change feed names. */
export type StoreTopic =
  'seat' | 'offers' | 'missions' | 'wallet' | 'peers' | 'account' | 'profit' | 'swarms';

/** `app` says that another seat is open, or none, so that everything must be read again. */
export type ChangeTopic =
  StoreTopic | 'app' | 'overview' | 'settings' | 'preferences' | 'key' | 'doctor' | 'progress';

/** A seat's notice, the end of one of the operator's own missions, or a seat that cannot start. */
export interface News extends Partial<Pick<Notice, 'offerId' | 'missionId'>> {
  kind: Notice['kind'] | 'gate' | 'halt';
  sentence: string;
}

/** What the node tells every client unasked. */
export type ApiEvent =
  /** Whatever was read on these topics is out of date. */
  | { type: 'changed'; topics: ChangeTopic[] }
  | { type: 'overview'; overview: Overview }
  | { type: 'news'; news: News }
  /** A line of boxseat.log, with its line feed. */
  | { type: 'log'; line: string };
