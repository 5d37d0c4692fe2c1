// What the page asks of this computer, whichever seat it shows.
import * as z from 'zod/mini';
import { id, nothing, takes, text } from '../api/request.ts';
import type { PreferenceValues } from './preferences.ts';

const content = text(100_000_000);
const preferences = z.strictObject({
  setupStep: id,
  theme: z.enum(['system', 'light', 'dark']),
  notifications: z.boolean(),
  stayAwake: z.boolean(),
  lowBatteryPercent: z.int().check(z.gte(0), z.lte(100)),
  startAtLogin: z.boolean(),
});

/** Each picker, and `saveText`, gives a path, or undefined when the operator cancels. */
export const DESKTOP_REQUESTS = {
  preferences: takes(nothing).gives<
    PreferenceValues & { startAtLogin: boolean; version: string }
  >(),
  savePreferences: takes(z.partial(preferences)).gives(),
  copyText: takes(content).gives(),
  pickFolder: takes(id).gives<string | undefined>(),
  pickFile: takes(id).gives<string | undefined>(),
  /** Takes the name to suggest. The dialog asks before it replaces a file. */
  pickSavePath: takes(id).gives<string | undefined>(),
  saveText: takes(z.strictObject({ name: id, text: content })).gives<string | undefined>(),
  showFile: takes(z.enum(['configFile', 'logFile', 'keyFile'])).gives(),
  openLink: takes(text(2000)).gives(),
};
