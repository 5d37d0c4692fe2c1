import type { appRequests } from '../../api/requests/app.ts';
import type { Handlers } from './types.ts';

export const appHandlers: Handlers<typeof appRequests> = {
  overview: (operator) => operator.overview(),
  progress: (operator) => operator.progress,
  restart: (operator) => operator.restart(),
  switchMarket: (operator, market) => operator.switchTo(market),
  goLive: (operator) => operator.goLive(),
  setPaused: (operator, paused) => operator.setPaused(paused),
  setHold: (operator, { code, held }) => operator.hold(code, held),
  reconnect: (operator) => operator.wake(),
  postPracticeTask: ({ practice }, task) => practice.postTask(task),
};
