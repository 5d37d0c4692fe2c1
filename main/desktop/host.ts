import { join } from 'node:path';
import { app, clipboard, dialog, type OpenDialogOptions, shell } from 'electron';
import type { Home } from '../home/home.ts';
import type { Host } from '../node/operator/host.ts';
import { keychain } from './keychain.ts';
import { loginItem } from './login-item.ts';
import type { AppWindow } from './window.ts';

export function createHost(window: AppWindow, home: Home): Host {
  const pick = async (options: OpenDialogOptions) => {
    if (!window.current) return undefined;
    return (await dialog.showOpenDialog(window.current, options)).filePaths[0];
  };
  return {
    pickFolder: (title) => pick({ title, properties: ['openDirectory', 'createDirectory'] }),
    pickFile: (title) => pick({ title, properties: ['openFile'] }),
    async pickSavePath(name) {
      if (!window.current) return undefined;
      const defaultPath = join(app.getPath('documents'), name);
      const { canceled, filePath } = await dialog.showSaveDialog(window.current, { defaultPath });
      return canceled ? undefined : filePath;
    },
    copyText: (text) => void clipboard.writeText(text),
    openLink: (url) => shell.openExternal(url.href),
    showInFolder: (path) => shell.showItemInFolder(path),
    ...loginItem(home),
    keychain,
    version: app.getVersion(),
  };
}
