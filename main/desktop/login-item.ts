import { app } from 'electron';
import type { Home } from '../home/home.ts';
import { addAutostart, hasAutostart, removeAutostart } from './autostart.ts';

interface LoginItem {
  startsAtLogin(): boolean;
  setStartsAtLogin(enabled: boolean): void;
}

export function loginItem(home: Home): LoginItem {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), '--hidden', '--home', home.dir];
  if (process.platform === 'linux') {
    // An AppImage runs from a mount that is gone by the next login.
    const argv = [process.env.APPIMAGE ?? process.execPath, ...args];
    const keychain = app.commandLine.getSwitchValue('password-store');
    if (keychain) argv.push(`--password-store=${keychain}`);
    return {
      startsAtLogin: hasAutostart,
      setStartsAtLogin: (enabled) => (enabled ? addAutostart(argv) : removeAutostart()),
    };
  }
  return {
    startsAtLogin: () => app.getLoginItemSettings({ args }).openAtLogin,
    setStartsAtLogin: (openAtLogin) => app.setLoginItemSettings({ openAtLogin, args }),
  };
}
