import type { Keychain } from '../../home/vault/keychain.ts';

/** What only the desktop can do. Passing it in keeps Electron out of this folder. */
export interface Host {
  /** Each picker gives undefined when the operator cancels. */
  pickFolder(title: string): Promise<string | undefined>;
  pickFile(title: string): Promise<string | undefined>;
  pickSavePath(suggestedName: string): Promise<string | undefined>;
  copyText(text: string): void;
  openLink(url: URL): Promise<void>;
  showInFolder(path: string): void;
  startsAtLogin(): boolean;
  setStartsAtLogin(enabled: boolean): void;
  /** Asking whether it is present never makes the system ask the operator anything. */
  keychain: Keychain & { isPresent(): boolean };
  version: string;
}
