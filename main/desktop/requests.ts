// What the page asks of this computer, whichever seat it shows.
import * as z from 'zod/mini';
import { id, nothing, path, takes, text } from '../api/request.ts';
import type { PreferenceValues } from './preferences.ts';
import { savedSeat } from './seats/saved-seats.ts';
import type { SeatsView } from './seats/seats.ts';

const content = text(256 * 1024 * 1024);
const preferences = z.strictObject({
  setupStep: id,
  theme: z.enum(['system', 'light', 'dark']),
  notifications: z.boolean(),
  stayAwake: z.boolean(),
  lowBatteryPercent: z.int().check(z.gte(0), z.lte(100)),
  startAtLogin: z.boolean(),
});

type Preferences = PreferenceValues & {
  startAtLogin: boolean;
  /** The system would not show the last one. */
  notificationsRefused: boolean;
  version: string;
};

/** Undefined when the operator cancels the dialog. */
type Chosen = string | undefined;

export const DESKTOP_REQUESTS = {
  preferences: takes(nothing).gives<Preferences>(),
  savePreferences: takes(z.partial(preferences)).gives(),

  seats: takes(nothing).gives<SeatsView>(),
  showSeat: takes(id).gives(),
  saveSeat: takes(z.partial(savedSeat, { id: true })).gives(),
  forgetSeat: takes(id).gives(),
  connectAgain: takes(nothing).gives(),
  openSeatHere: takes(nothing).gives(),

  copyText: takes(content).gives(),
  openLink: takes(text(2000)).gives(),

  /** Gives the path. */
  saveText: takes(z.strictObject({ name: id, text: content })).gives<Chosen>(),
  /** Takes the name to suggest, and gives a path that `saveDownload` accepts once. */
  pickDownload: takes(id).gives<Chosen>(),
  saveDownload: takes(z.strictObject({ file: path, base64: content })).gives(),

  // These are about paths that the seat reads or writes. For a remote seat: `path_on_seat`.
  pickFolder: takes(id).gives<Chosen>(),
  pickFile: takes(id).gives<Chosen>(),
  /** Takes the name to suggest. The dialog asks before it replaces a file. */
  pickSavePath: takes(id).gives<Chosen>(),
  showFile: takes(z.enum(['configFile', 'logFile', 'keyFile'])).gives(),
};
