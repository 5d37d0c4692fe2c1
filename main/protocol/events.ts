import { schnorr } from '@noble/curves/secp256k1.js';
import type { EventTemplate, NostrEvent } from 'nostr-tools/core';
import * as nip44 from 'nostr-tools/nip44';
import * as wasm from 'nostr-tools/wasm';
import { initNostrWasm } from 'nostr-wasm';

export type { EventTemplate, NostrEvent };

wasm.setNostrWasm(await initNostrWasm());

/** The relay's frame limit. It also keeps an event within the wasm signer's fixed memory. */
export const LARGEST_EVENT_BYTES = 512 * 1024;

/** An event before it has a time and a signature. The outbox adds both when it sends. */
export type Draft = Omit<EventTemplate, 'created_at'>;

/** Everything that needs the seat's key, without handing the key around. */
export interface Signer {
  readonly pubkey: string;
  sign(template: EventTemplate): NostrEvent;
  /** BIP-340 over 32 bytes, as hex. */
  signDigest(digest: Uint8Array, auxiliary?: Uint8Array): string;
  /** NIP-44 v2. */
  encrypt(recipient: string, text: string): string;
  decrypt(sender: string, payload: string): string;
}

export function generateSecretKey(): Uint8Array {
  return wasm.generateSecretKey();
}

export function createSigner(secretKey: Uint8Array): Signer {
  return {
    pubkey: wasm.getPublicKey(secretKey),
    sign: ({ kind, created_at, tags, content }) =>
      wasm.finalizeEvent({ kind, created_at, tags, content }, secretKey),
    signDigest: (digest, auxiliary) =>
      Buffer.from(schnorr.sign(digest, secretKey, auxiliary)).toString('hex'),
    encrypt: (recipient, text) =>
      nip44.encrypt(text, nip44.getConversationKey(secretKey, recipient)),
    decrypt: (sender, payload) =>
      nip44.decrypt(payload, nip44.getConversationKey(secretKey, sender)),
  };
}

export function isHex(value: unknown, digits: number): value is string {
  return typeof value === 'string' && value.length === digits && /^[0-9a-f]*$/.test(value);
}

/** The seven NIP-01 fields of a well-shaped event, or undefined. Says nothing of its signature. */
export function asEvent(value: unknown): NostrEvent | undefined {
  if (!wasm.validateEvent(value)) return undefined;
  const { id, pubkey, created_at, kind, tags, content, sig } = value as NostrEvent;
  // The wasm verifier trusts these lengths: it would pass an empty id and overrun on a long sig.
  if (!isHex(id, 64) || !isHex(pubkey, 64) || !isHex(sig, 128)) return undefined;
  if (!Number.isSafeInteger(created_at) || !Number.isSafeInteger(kind)) return undefined;
  return { id, pubkey, created_at, kind, tags, content, sig };
}

/** Whether the id is the event's hash and the signature its author's. */
export function isGenuine(value: unknown): value is NostrEvent {
  const event = asEvent(value);
  if (!event || Buffer.byteLength(JSON.stringify(event)) > LARGEST_EVENT_BYTES) return false;
  return wasm.verifyEvent(event);
}

export function verifyDigest(signature: string, digest: Uint8Array, pubkey: string): boolean {
  if (!isHex(signature, 128) || !isHex(pubkey, 64)) return false;
  return schnorr.verify(Buffer.from(signature, 'hex'), digest, Buffer.from(pubkey, 'hex'));
}
