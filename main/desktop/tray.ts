import { app, Menu, Tray } from 'electron';
import type { Operator } from '../node/operator/operator.ts';
import { type TrayView, trayView } from '../node/operator/tray-view.ts';
import { iconFile } from './icons.ts';
import type { AppWindow } from './window.ts';

// macOS tints an image whose name ends like this to match the menu bar.
const SUFFIX = process.platform === 'darwin' ? 'Template' : '';
const trayIcon = ({ icon }: TrayView) => iconFile(`tray-${icon}${SUFFIX}`);

export function installTray(operator: Operator, window: AppWindow): void {
  let shown = trayView(operator.overview());
  const tray = new Tray(trayIcon(shown));

  const pause = (paused: boolean) => {
    try {
      operator.setPaused(paused);
    } catch {
      // Only a store that cannot be written refuses, and Home explains that.
      window.show({ screen: 'home' });
    }
  };
  const examine = () => {
    void operator.examine(false);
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
  operator.onOverview((overview) => {
    const view = trayView(overview);
    if (JSON.stringify(view) !== JSON.stringify(shown)) render(view);
  });
}
