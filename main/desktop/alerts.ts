import { count, oneLine } from '../platform/text.ts';
import type { News } from '../api/events.ts';
import type { Route } from './route.ts';

export interface Alert {
  title: string;
  body: string;
  route: Route;
}

const WORDS: Record<News['kind'], { title: string; noun: string }> = {
  failure: { title: 'A job failed', noun: 'failure' },
  approval: { title: 'An offer awaits your approval', noun: 'waiting offer' },
  award: { title: 'Job awarded', noun: 'award' },
  payment: { title: 'Payment received', noun: 'payment' },
  gate: { title: 'Gate green, not landed', noun: 'green gate' },
  halt: { title: 'Boxseat is not selling', noun: 'failed start' },
};

/** Another computer may send anything. */
export function isNews({ kind, sentence, offerId = '', missionId = '' }: News): boolean {
  const texts: unknown[] = [sentence, offerId, missionId];
  return Object.hasOwn(WORDS, kind) && texts.every((text) => typeof text === 'string');
}

function routeOf({ kind, missionId, offerId }: News): Route {
  if (kind === 'halt') return { screen: 'home' };
  return missionId ? { screen: 'missions', item: missionId } : { screen: 'offers', item: offerId };
}

/** One notification for a whole burst. */
export function alertFor(burst: News[]): Alert {
  const [first] = burst;
  if (first && burst.length === 1) {
    return { title: WORDS[first.kind].title, body: oneLine(first.sentence), route: routeOf(first) };
  }
  const tallies = Object.entries(WORDS).flatMap(([kind, { noun }]) => {
    const times = burst.filter((news) => news.kind === kind).length;
    return times > 0 ? [count(times, noun)] : [];
  });
  const oneMission = first?.missionId && burst.every((news) => news.missionId === first.missionId);
  return {
    title: count(burst.length, 'update'),
    body: tallies.join(', '),
    route: oneMission ? routeOf(first) : { screen: 'missions' },
  };
}
