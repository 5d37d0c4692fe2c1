import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, clipboard, dialog, type OpenDialogOptions, shell } from 'electron';
import { explainDiskError } from '../platform/files.ts';
import { Problem } from '../platform/problem.ts';
import type { HandlersFor } from '../api/dispatch.ts';
import type { Home } from '../home/home.ts';
import { loginItem } from './login-item.ts';
import type { Preferences } from './preferences.ts';
import type { DESKTOP_REQUESTS } from './requests.ts';
import type { AppWindow } from './window.ts';

export interface Desktop {
  window: AppWindow;
  home: Home;
  preferences: Preferences;
}

async function pick({ window }: Desktop, options: OpenDialogOptions) {
  if (!window.current) return undefined;
  return (await dialog.showOpenDialog(window.current, options)).filePaths[0];
}

async function pickSavePath({ window }: Desktop, name: string) {
  if (!window.current) return undefined;
  const defaultPath = join(app.getPath('documents'), name);
  const { canceled, filePath } = await dialog.showSaveDialog(window.current, { defaultPath });
  return canceled ? undefined : filePath;
}

export const DESKTOP_HANDLERS: HandlersFor<typeof DESKTOP_REQUESTS, Desktop> = {
  preferences: ({ preferences, home }) => ({
    ...preferences.values,
    startAtLogin: loginItem(home).startsAtLogin(),
    version: app.getVersion(),
  }),
  savePreferences({ preferences, home }, { startAtLogin, ...changes }) {
    if (startAtLogin !== undefined) loginItem(home).setStartsAtLogin(startAtLogin);
    preferences.update(changes);
  },
  copyText: (_desktop, text) => void clipboard.writeText(text),
  pickFolder: (desktop, title) =>
    pick(desktop, { title, properties: ['openDirectory', 'createDirectory'] }),
  pickFile: (desktop, title) => pick(desktop, { title, properties: ['openFile'] }),
  pickSavePath,
  async saveText(desktop, { name, text }) {
    const file = await pickSavePath(desktop, name);
    if (!file) return undefined;
    await writeFile(file, text).catch((error: unknown) => {
      throw explainDiskError(error, file);
    });
    return file;
  },
  showFile: ({ home }, file) => shell.showItemInFolder(home[file]),
  openLink(_desktop, link) {
    const url = URL.parse(link);
    if (url?.protocol !== 'https:') throw new Problem('bad_link', 'Only https links are opened.');
    return shell.openExternal(url.href);
  },
};
