import { app, Menu, Tray } from 'electron';
import type { Client } from '../api/client.ts';
import { type TrayView, trayView } from './tray-view.ts';
import { iconFile } from './icons.ts';
import type { AppWindow } from './window.ts';

// macOS tints an image whose name ends like this to match the menu bar.
const SUFFIX = process.platform === 'darwin' ? 'Template' : '';
const trayIcon = ({ icon }: TrayView) => iconFile(`tray-${icon}${SUFFIX}`);

export async function installTray(client: Client, window: AppWindow): Promise<void> {
  let shown = trayView(await client.request('overview'));
  const tray = new Tray(trayIcon(shown));

  // Only a store that cannot be written refuses, and Home explains that.
  const pause = (paused: boolean) =>
    void client.request('setPaused', paused).catch(() => window.show({ screen: 'home' }));
  const examine = () => {
    void client.request('runDoctor', { canary: false });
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
  client.onEvent((event) => {
    if (event.type !== 'overview') return;
    const view = trayView(event.overview);
    if (JSON.stringify(view) !== JSON.stringify(shown)) render(view);
  });
}
