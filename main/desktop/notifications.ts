import { app, Notification } from 'electron';
import { systemClock } from '../platform/clock.ts';
import { type Alert, alertFor, isNews } from './alerts.ts';
import { inBursts } from '../platform/bursts.ts';
import { explain } from '../platform/problem.ts';
import type { News } from '../api/events.ts';
import type { Preferences } from './preferences.ts';
import type { SeatConnection } from './seats/connection.ts';
import { THIS_COMPUTER } from './seats/saved-seats.ts';
import type { Seats } from './seats/seats.ts';
import { iconFile } from './icons.ts';
import type { AppWindow } from './window.ts';

const BURST_MS = 3000;
const MOST_KEPT = 20;
const LOCKED = 'The seat is locked. Enter its passphrase.';

const STILL_RUNNING: Alert = {
  title: 'Boxseat is still running',
  body: 'The seat goes on with its window closed. Quit it from its icon in the tray.',
  route: { screen: 'home' },
};

/** Linux notification daemons read a body as markup, and a sentence may quote a stranger. */
function asText(body: string): string {
  if (process.platform !== 'linux') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function installNotifications(seats: Seats, preferences: Preferences, window: AppWindow) {
  const state = { refused: false };
  // Windows shows only those of an app whose id matches its shortcut's, which is the installer's appId.
  if (process.platform === 'win32') app.setAppUserModelId('app.boxseat.desktop');
  // One that has been garbage-collected no longer answers a click.
  const kept: Notification[] = [];

  const noteRefused = (refused: boolean) => {
    if (refused === state.refused) return;
    state.refused = refused;
    window.send({ type: 'changed', topics: ['preferences'] });
  };

  const show = ({ title, body, route }: Alert, seatId = seats.shownId) => {
    if (!preferences.values.notifications || !Notification.isSupported()) return;
    const notification = new Notification({ title, body: asText(body), icon: iconFile('window') });
    notification.on('click', () => {
      try {
        seats.show(seatId);
        window.show(route);
      } catch {
        // Its seat has been forgotten since.
        window.show();
      }
    });
    // From Electron 42 on, macOS refuses every one of an app that is not signed.
    notification.on('failed', () => noteRefused(true)).on('show', () => noteRefused(false));
    notification.show();
    if (kept.push(notification) > MOST_KEPT) kept.shift();
  };

  type Told = { news: News; seatId: string; label?: string };
  const tell = inBursts<Told>(systemClock, BURST_MS, (burst) => {
    for (const [seatId, told] of Map.groupBy(burst, ({ seatId }) => seatId)) {
      const alert = alertFor(told.map(({ news }) => news));
      const label = told[0]?.label;
      show(label ? { ...alert, title: `${alert.title} (${label})` } : alert, seatId);
    }
  });
  let heardOfHalt = false;
  const hear = (news: News, from: SeatConnection) => {
    heardOfHalt ||= news.kind === 'halt';
    // An open window shows that itself.
    if (news.kind === 'halt' && window.current && from === seats.shown) return;
    const remote = from === seats.local ? undefined : seats.remote;
    const practising = from.client?.inProcess && preferences.values.market === 'practice';
    const label = practising ? 'practice' : remote?.name;
    tell({ news, seatId: remote?.id ?? THIS_COMPUTER, label });
  };
  seats.onEvent(({ event, from }) => {
    if (event.type === 'news' && isNews(event.news)) hear(event.news, from);
  });
  // A seat that cannot open may have said so before there was a connection to say it on.
  const catchUp = async () => {
    const { state, failure } = await seats.local.request('overview');
    const sentence = state === 'locked' ? LOCKED : failure && explain(failure);
    if (sentence && !heardOfHalt) hear({ kind: 'halt', sentence }, seats.local);
  };
  seats.local.onChange(() => void catchUp().catch(() => {}));

  app.on('window-all-closed', () => {
    if (preferences.values.knowsOfTray || !seats.local.client?.inProcess) return;
    show(STILL_RUNNING);
    try {
      preferences.update({ knowsOfTray: true });
    } catch {
      // A home that cannot be written is explained on Home. This is merely said again.
    }
  });
  return state;
}
