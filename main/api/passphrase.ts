// The rules for a passphrase, which a client also applies before it asks for one twice.
import { Problem } from '../platform/problem.ts';

const MIN_PASSPHRASE_LENGTH = 8;

/** Keyboards differ in how they spell an accent. */
export function asTypedAnywhere(passphrase: string): string {
  return passphrase.normalize('NFC');
}

export function requireStrongEnough(passphrase: string): void {
  if (Array.from(asTypedAnywhere(passphrase).trim()).length >= MIN_PASSPHRASE_LENGTH) return;
  const sentence = `A passphrase needs at least ${MIN_PASSPHRASE_LENGTH} characters.`;
  throw new Problem('weak_passphrase', sentence, { fix: 'Use four or more unrelated words.' });
}
