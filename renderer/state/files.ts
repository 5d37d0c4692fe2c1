import { ask } from './bridge.ts';
import { useSeats } from './seats.ts';
import { tell, tellSaved } from './toasts.ts';

export async function saveText(name: string, text: string): Promise<void> {
  tellSaved(await ask('saveText', { name, text }));
}

const archiveName = (purpose: string) =>
  `boxseat-${purpose}-${new Date().toLocaleDateString('sv')}.age`;

/** A path on the seat's computer. Undefined when the operator cancels. */
export async function chooseArchive(purpose: 'backup' | 'move', passphrase: string) {
  const file = await ask('pickSavePath', archiveName(purpose));
  // The system's dialog asks before it replaces a file. Nothing has asked about a typed path.
  return file ? { file, passphrase, replace: !useSeats.getState()?.remote } : undefined;
}

/** Saves a backup on this computer, wherever the seat is. False when the operator cancels. */
export async function saveBackup(passphrase: string): Promise<boolean> {
  if (!useSeats.getState()?.remote) {
    const archive = await chooseArchive('backup', passphrase);
    if (archive) tell(`Wrote and verified ${(await ask('backUp', archive)).file}`);
    return archive !== undefined;
  }
  const file = await ask('pickDownload', archiveName('backup'));
  if (!file) return false;
  await ask('saveDownload', { file, base64: await ask('downloadBackup', passphrase) });
  tellSaved(file);
  return true;
}
