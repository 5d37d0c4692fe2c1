import { join } from 'node:path';
import { app, clipboard, shell } from 'electron';
import { writeFileDurably } from '../platform/files.ts';
import { Problem } from '../platform/problem.ts';
import type { HandlersFor } from '../api/dispatch.ts';
import { type Home, homeAt } from '../home/home.ts';
import { pickToOpen, pickToSave, saveText } from './files.ts';
import { loginItem } from './login-item.ts';
import type { Preferences } from './preferences.ts';
import type { DESKTOP_REQUESTS } from './requests.ts';
import type { Seats } from './seats/seats.ts';
import type { AppWindow } from './window.ts';

export interface Desktop {
  window: AppWindow;
  home: Home;
  preferences: Preferences;
  seats: Seats;
  notifications: { refused: boolean };
  /** The paths that `pickDownload` has given. */
  chosenFiles: Set<string>;
}

/** The window, for a request about the seat's files, which only a local seat shares with it. */
function besideSeat({ seats: { remote }, window }: Desktop): AppWindow {
  if (remote) throw new Problem('path_on_seat', `The seat’s files are on ${remote.host}.`);
  return window;
}

export const DESKTOP_HANDLERS: HandlersFor<typeof DESKTOP_REQUESTS, Desktop> = {
  preferences: ({ preferences, home, notifications }) => ({
    ...preferences.values,
    startAtLogin: loginItem(home).startsAtLogin(),
    notificationsRefused: notifications.refused,
    version: app.getVersion(),
  }),
  savePreferences({ preferences, home }, { startAtLogin, ...changes }) {
    if (startAtLogin !== undefined) loginItem(home).setStartsAtLogin(startAtLogin);
    preferences.update(changes);
  },

  seats: ({ seats }) => seats.view(),
  showSeat: ({ seats }, id) => seats.show(id),
  saveSeat: ({ seats }, seat) => seats.save(seat),
  forgetSeat: ({ seats }, id) => seats.forget(id),
  connectAgain: ({ seats }) => seats.shown.open(),
  openSeatHere({ seats, preferences }) {
    // The seat that was shown is the live one, even if the window has never been set up to sell.
    if (seats.sawSeller) preferences.update({ market: 'live', joined: true });
    return seats.openHere();
  },

  copyText: (_desktop, text) => clipboard.writeText(text),
  openLink(_desktop, link) {
    const url = URL.parse(link);
    if (url?.protocol !== 'https:') throw new Problem('bad_link', 'Only https links are opened.');
    return shell.openExternal(url.href);
  },

  saveText: ({ window }, { name, text }) => saveText(window, name, text),
  async pickDownload({ window, chosenFiles }, name) {
    const file = await pickToSave(window, name);
    if (file) chosenFiles.add(file);
    return file;
  },
  saveDownload({ chosenFiles }, { file, base64 }) {
    if (!chosenFiles.delete(file)) throw new Problem('bad_request', 'Choose the file first.');
    writeFileDurably(file, Buffer.from(base64, 'base64'));
  },

  pickFolder: (desktop, title) =>
    pickToOpen(besideSeat(desktop), { title, properties: ['openDirectory', 'createDirectory'] }),
  pickFile: (desktop, title) =>
    pickToOpen(besideSeat(desktop), { title, properties: ['openFile'] }),
  pickSavePath: (desktop, name) => pickToSave(besideSeat(desktop), name),
  async showFile(desktop, file) {
    besideSeat(desktop);
    const { market } = await desktop.seats.local.request('overview');
    const home = market === 'live' ? desktop.home : homeAt(join(desktop.home.dir, 'practice'));
    shell.showItemInFolder(home[file]);
  },
};
