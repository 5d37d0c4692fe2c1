import { Notification } from 'electron';
import { systemClock } from '../common/clock.ts';
import { alertFor, type News } from '../operator/alerts.ts';
import { inBursts } from '../operator/bursts.ts';
import type { Operator } from '../operator/operator.ts';
import { iconFile } from './icons.ts';
import type { AppWindow } from './window.ts';

const BURST_MS = 3000;
const MOST_KEPT = 20;

/** Linux notification daemons read a body as markup, and a sentence may quote a stranger. */
function asText(body: string): string {
  if (process.platform !== 'linux') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function installNotifications(operator: Operator, window: AppWindow): void {
  // One that has been garbage-collected no longer answers a click.
  const kept: Notification[] = [];

  const notify = (burst: News[]) => {
    const { notifications, market } = operator.preferences.values;
    if (!notifications || !Notification.isSupported()) return;
    const { title, body, route } = alertFor(burst);
    const notification = new Notification({
      title: market === 'practice' ? `${title} (practice)` : title,
      body: asText(body),
      icon: iconFile('window'),
    });
    notification.on('click', () => window.show(route));
    notification.show();
    if (kept.push(notification) > MOST_KEPT) kept.shift();
  };
  operator.onNews(inBursts(systemClock, BURST_MS, notify));
}
