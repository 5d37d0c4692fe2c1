import { safeStorage } from 'electron';
import type { LocalSeatOptions } from '../api/local-seat.ts';

const NO_KEYCHAIN = 'This desktop has no keychain.';

/** Linux's `basic_text` encrypts with a password that is the same on every computer. */
function isPresent(): boolean {
  return process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text';
}

function storage(): typeof safeStorage {
  if (isPresent()) return safeStorage;
  throw new Error(NO_KEYCHAIN);
}

// Electron 41, the fallback runtime, has only the synchronous calls, which later ones deprecate.
// The asynchronous ones read whatever those wrote.
const isAsynchronous = () => Reflect.has(safeStorage, 'encryptStringAsync');

export const keychain: LocalSeatOptions['keychain'] = {
  isPresent,
  async encrypt(text) {
    const wrapped = isAsynchronous()
      ? await storage().encryptStringAsync(text)
      : storage().encryptString(text);
    // On Linux this prefix marks that same fixed password, used when the keyring does not answer.
    if (process.platform === 'linux' && wrapped.toString('latin1', 0, 3) === 'v10')
      throw new Error(NO_KEYCHAIN);
    return wrapped;
  },
  decrypt: async (wrapped) =>
    isAsynchronous()
      ? (await storage().decryptStringAsync(wrapped)).result
      : storage().decryptString(wrapped),
};
