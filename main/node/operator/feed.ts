import { inBursts } from '../../platform/bursts.ts';
import { type Cancel, systemClock } from '../../platform/clock.ts';
import { Listeners } from '../../platform/listeners.ts';
import type { ApiEvent, ChangeTopic } from '../../api/events.ts';
import type { Overview } from '../../api/views/overview.ts';

const CHANGE_BURST_MS = 25;
const OVERVIEW_BURST_MS = 100;
const OVERVIEW_TOPICS: ChangeTopic[] = ['app', 'seat', 'wallet', 'missions', 'settings'];

/** The API's events. Changes are told in bursts, and cost nothing while no client listens. */
export class EventFeed {
  readonly #events = new Listeners<ApiEvent>();
  readonly #tellChanges: (topic: ChangeTopic) => void;
  readonly #tellOverview: (topic: ChangeTopic) => void;
  #listeners = 0;

  constructor(overview: () => Overview) {
    this.#tellChanges = inBursts(systemClock, CHANGE_BURST_MS, (topics) =>
      this.emit({ type: 'changed', topics: [...new Set(topics)] }),
    );
    this.#tellOverview = inBursts(systemClock, OVERVIEW_BURST_MS, () => {
      this.emit({ type: 'overview', overview: overview() });
      this.changed('overview');
    });
  }

  readonly listen = (listener: (event: ApiEvent) => void): Cancel => {
    const cancel = this.#events.add(listener);
    this.#listeners++;
    return () => {
      cancel();
      this.#listeners--;
    };
  };

  emit(event: ApiEvent): void {
    this.#events.emit(event);
  }

  changed(topic: ChangeTopic): void {
    if (this.#listeners === 0) return;
    this.#tellChanges(topic);
    if (OVERVIEW_TOPICS.includes(topic)) this.#tellOverview(topic);
  }
}
