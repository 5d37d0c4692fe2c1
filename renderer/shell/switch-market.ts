import type { Market } from '../../preload/contract.ts';
import { go, refreshOverview, useApp } from '../state/app.ts';
import { ask } from '../state/bridge.ts';

export async function switchMarket(market: Market): Promise<void> {
  await ask('switchMarket', market);
  await refreshOverview();
  go(market === 'live' && !useApp.getState().overview?.joined ? 'setup' : 'home');
}
