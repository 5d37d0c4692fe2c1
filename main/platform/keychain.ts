/** The operating system's keychain. Either call may throw, as when the operator denies access. */
export interface Keychain {
  encrypt(text: string): Promise<Buffer> | Buffer;
  decrypt(wrapped: Buffer): Promise<string> | string;
}
