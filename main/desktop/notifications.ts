import { app, Notification } from 'electron';
import { systemClock } from '../platform/clock.ts';
import { type Alert, alertFor } from './alerts.ts';
import { inBursts } from '../platform/bursts.ts';
import type { Client } from '../api/client.ts';
import type { News } from '../api/events.ts';
import type { Preferences } from './preferences.ts';
import { iconFile } from './icons.ts';
import type { AppWindow } from './window.ts';

const BURST_MS = 3000;
const MOST_KEPT = 20;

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

export function installNotifications(
  client: Client,
  preferences: Preferences,
  window: AppWindow,
): void {
  // Windows shows only those of an app whose id matches its shortcut's, which is the installer's appId.
  if (process.platform === 'win32') app.setAppUserModelId('app.boxseat.desktop');
  // One that has been garbage-collected no longer answers a click.
  const kept: Notification[] = [];

  const show = ({ title, body, route }: Alert) => {
    if (!preferences.values.notifications || !Notification.isSupported()) return;
    const notification = new Notification({ title, body: asText(body), icon: iconFile('window') });
    notification.on('click', () => window.show(route));
    notification.show();
    if (kept.push(notification) > MOST_KEPT) kept.shift();
  };

  const tell = inBursts<News>(systemClock, BURST_MS, (burst) => {
    const alert = alertFor(burst);
    const practising = preferences.values.market === 'practice';
    show(practising ? { ...alert, title: `${alert.title} (practice)` } : alert);
  });
  client.onEvent((event) => {
    if (event.type !== 'news') return;
    const { news } = event;
    // An open window shows that itself.
    if (news.kind !== 'halt' || !window.current) tell(news);
  });

  app.on('window-all-closed', () => {
    if (preferences.values.knowsOfTray) return;
    show(STILL_RUNNING);
    try {
      preferences.update({ knowsOfTray: true });
    } catch {
      // A home that cannot be written is explained on Home. This is merely said again.
    }
  });
}
