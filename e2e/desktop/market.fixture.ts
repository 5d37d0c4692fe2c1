import { join } from 'node:path';
import { startServices, type PracticeServices } from '../../main/practice/services.ts';
import { liveSeatOn } from '../support/live-home.ts';
import { test as base } from './app.fixture.ts';

/** For the app's live seat, a market outside the app that is still on loopback. */
export const test = base.extend<{
  market: PracticeServices;
  liveSeat: ReturnType<typeof liveSeatOn>;
}>({
  async market({ dir }, provide) {
    const market = await startServices({ dir: join(dir, 'market') });
    await provide(market);
    await market.close();
  },
  async liveSeat({ dir, market }, provide) {
    await provide(liveSeatOn(market, join(dir, 'seat')));
  },
});
