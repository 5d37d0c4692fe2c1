import { app, Menu, Tray } from 'electron';
import type { Overview } from '../api/views/overview.ts';
import type { Seats } from './seats/seats.ts';
import { type TrayView, trayView } from './tray-view.ts';
import { iconFile } from './icons.ts';
import type { AppWindow } from './window.ts';

// macOS tints an image whose name ends like this to match the menu bar.
const SUFFIX = process.platform === 'darwin' ? 'Template' : '';
const trayIcon = ({ icon }: TrayView) => iconFile(`tray-${icon}${SUFFIX}`);
const NOT_CONNECTED: TrayView = { icon: 'attention', status: 'Not connected' };

/** It is about the seat that the window shows. */
export function installTray(seats: Seats, window: AppWindow): void {
  let shown: TrayView = { icon: 'idle', status: 'Starting…' };
  const tray = new Tray(trayIcon(shown));

  // Only a store that cannot be written refuses, and Home explains that.
  const pause = (paused: boolean) =>
    void seats.shown.request('setPaused', paused).catch(() => window.show({ screen: 'home' }));
  const examine = () => {
    void seats.shown.request('runDoctor', { canary: false }).catch(() => {});
    window.show({ screen: 'doctor' });
  };
  const render = (view: TrayView) => {
    shown = view;
    const { status, balance, paused } = view;
    tray.setImage(trayIcon(view));
    tray.setToolTip(`Boxseat: ${status}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: status.replaceAll('&', '&&'), enabled: false },
        ...(balance ? [{ label: balance, click: () => window.show({ screen: 'wallet' }) }] : []),
        { type: 'separator' },
        { label: 'Open Boxseat', click: () => window.show() },
        {
          label: paused ? 'Resume' : 'Pause',
          enabled: paused !== undefined,
          click: () => pause(!paused),
        },
        { label: 'Doctor', click: examine },
        { type: 'separator' },
        { label: 'Quit', click: () => app.quit() },
      ]),
    );
  };

  render(shown);
  if (process.platform !== 'darwin') tray.on('click', () => window.show());
  const update = (overview?: Overview) => {
    const view = overview ? trayView(overview) : NOT_CONNECTED;
    const named = seats.remote ? { ...view, status: `${seats.remote.name}: ${view.status}` } : view;
    if (JSON.stringify(named) !== JSON.stringify(shown)) render(named);
  };
  seats.onEvent(({ event, from }) => {
    if (from === seats.shown && event.type === 'overview') update(event.overview);
  });
  seats.onChange(() => {
    const asked = seats.shown;
    asked
      .request('overview')
      .then((overview) => asked === seats.shown && update(overview))
      .catch(() => asked === seats.shown && update());
  });
}
