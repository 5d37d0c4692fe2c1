import { safeStorage } from 'electron';
import type { LocalSeatOptions } from '../api/local-seat.ts';

/** Linux's `basic_text` encrypts with a password that is the same on every computer. */
function isPresent(): boolean {
  return process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text';
}

function storage(): typeof safeStorage {
  if (isPresent()) return safeStorage;
  throw new Error('This desktop has no keychain.');
}

// The asynchronous calls are missing from Electron 41, and read whatever these wrote.
export const keychain: LocalSeatOptions['keychain'] = {
  isPresent,
  encrypt: (text) => storage().encryptString(text),
  decrypt: (wrapped) => storage().decryptString(wrapped),
};
