/** Protects spendable secrets in the store with the home's data key. */
export interface Cipher {
  seal(text: string): string;
  open(sealed: string): string;
}

/** For a home with a plain `key` file, from which everything sealed could be derived anyway. */
export const noCipher: Cipher = { seal: (text) => text, open: (sealed) => sealed };
