import { safeStorage } from 'electron';
import { expect, test, vi } from 'vitest';
import { keychain } from './keychain.ts';

// The Electron that the window's tests run has only the synchronous calls. This has only the others.
vi.mock('electron', () => ({
  safeStorage: {
    getSelectedStorageBackend: () => 'gnome_libsecret',
    encryptStringAsync: vi.fn(async (text) => Buffer.from(`v11${text}`)),
    decryptStringAsync: async (wrapped) => ({ result: wrapped.toString().slice(3) }),
  },
}));

test('the keychain works without the synchronous calls', async () => {
  expect(await keychain.decrypt(await keychain.encrypt('secret'))).toBe('secret');
});

test.runIf(process.platform === 'linux')('Chromium’s fixed password is no keychain', async () => {
  vi.mocked(safeStorage).encryptStringAsync.mockResolvedValueOnce(Buffer.from('v10secret'));
  await expect(keychain.encrypt('secret')).rejects.toThrow('no keychain');
});
