import { existsSync, readFileSync, statSync } from 'node:fs';
import { decode } from 'nostr-tools/nip19';
import { writeFileDurably } from '../platform/files.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { generateSecretKey } from '../protocol/events.ts';
import { keyFileText } from './archive/layout.ts';
import { vaultFileOf } from './vault/vault-file.ts';
import type { Home } from './home.ts';
import { createHomeFolder } from './lock.ts';

const CURVE_ORDER = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n;
const LARGEST_KEY_FILE_BYTES = 1024;

/** 64 hex digits or an nsec, in either case. Undefined if it is no valid secret key. */
export function secretKeyFromText(typed: string): Uint8Array | undefined {
  const text = typed.trim().toLowerCase();
  const hex = text.startsWith('nsec1') ? nsecAsHex(text) : text;
  if (!/^[0-9a-f]{64}$/.test(hex)) return undefined;
  const scalar = BigInt(`0x${hex}`);
  return scalar > 0n && scalar < CURVE_ORDER ? new Uint8Array(Buffer.from(hex, 'hex')) : undefined;
}

function nsecAsHex(nsec: string): string {
  try {
    return Buffer.from(decode(nsec as `nsec1${string}`).data).toString('hex');
  } catch {
    return '';
  }
}

export function readKey(home: Home): Uint8Array {
  if (!existsSync(home.keyFile)) {
    throw new Problem('no_key', `There is no seat in ${home.dir}: it has no key file.`, {
      fix: 'Create one in the app or with "boxseat seller", bring one with "boxseat import", or name another home with --home.',
    });
  }
  const key = secretKeyFromText(readKeyText(home.keyFile));
  if (key) return key;
  throw new Problem('bad_key', `${home.keyFile} does not hold a valid secret key.`, {
    fix: 'It must be 64 hex digits or an nsec. Put your backup of it there.',
  });
}

function readKeyText(file: string): string {
  try {
    return statSync(file).size > LARGEST_KEY_FILE_BYTES ? '' : readFileSync(file, 'utf8');
  } catch (error) {
    throw new Problem('bad_key', `Cannot read the key file: ${messageOf(error)}.`);
  }
}

/** Never replaces a key, and never makes one beside a store that another key earned. */
export function createKey(home: Home, secretKey = generateSecretKey()): Uint8Array {
  if ([home.keyFile, vaultFileOf(home), home.storeFile].some((file) => existsSync(file))) {
    throw new Problem('seat_exists', `${home.dir} already holds a seat's key or its records.`, {
      fix: 'If its key file is missing, put your backup of it there. Otherwise choose another home.',
    });
  }
  createHomeFolder(home);
  writeFileDurably(home.keyFile, keyFileText(secretKey));
  return secretKey;
}
