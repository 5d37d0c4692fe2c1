import { ask } from './bridge.ts';
import { tellSaved } from './toasts.ts';

export async function saveText(name: string, text: string): Promise<void> {
  tellSaved(await ask('saveText', { name, text }));
}

/** Undefined when the operator cancels. The system's dialog has asked before replacing a file. */
export async function chooseArchive(purpose: 'backup' | 'move', passphrase: string) {
  const day = new Date().toLocaleDateString('sv');
  const file = await ask('pickSavePath', `boxseat-${purpose}-${day}.age`);
  return file ? { file, passphrase, replace: true } : undefined;
}
