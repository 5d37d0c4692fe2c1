// Files on this computer. Each is one that the operator chose in a dialog: no seat can name one.
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, dialog, type OpenDialogOptions } from 'electron';
import { explainDiskError } from '../platform/files.ts';
import type { AppWindow } from './window.ts';

export async function pickToOpen(window: AppWindow, options: OpenDialogOptions) {
  if (!window.current) return undefined;
  return (await dialog.showOpenDialog(window.current, options)).filePaths[0];
}

export async function pickToSave(window: AppWindow, name: string) {
  if (!window.current) return undefined;
  const defaultPath = join(app.getPath('documents'), basename(name));
  const { canceled, filePath } = await dialog.showSaveDialog(window.current, { defaultPath });
  return canceled ? undefined : filePath;
}

export async function saveText(window: AppWindow, name: string, text: string) {
  const file = await pickToSave(window, name);
  if (!file) return undefined;
  await writeFile(file, text).catch((error: unknown) => {
    throw explainDiskError(error, file);
  });
  return file;
}
