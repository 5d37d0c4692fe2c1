// Events differ in every seed, so their cryptography cannot be remembered. Nobody forges or spies
// here: a hash stands in for the signature, and base64 for the cipher.
import { hash } from 'node:crypto';
import * as wasm from 'nostr-tools/wasm';
import { remembered } from './remembered.ts';

export { generateSecretKey, setNostrWasm, validateEvent } from 'nostr-tools/wasm';

export const getPublicKey = remembered((secretKey) => wasm.getPublicKey(secretKey));

const idOf = ({ pubkey, created_at, kind, tags, content }) =>
  hash('sha256', JSON.stringify([0, pubkey, created_at, kind, tags, content]));

export function finalizeEvent(template, secretKey) {
  const event = { ...template, pubkey: getPublicKey(secretKey) };
  const id = idOf(event);
  return { ...event, id, sig: id + event.pubkey };
}

export const verifyEvent = (event) => event.sig === idOf(event) + event.pubkey;

export const getConversationKey = () => undefined;
export const encrypt = (text) => Buffer.from(text).toString('base64');
export const decrypt = (payload) => Buffer.from(payload, 'base64').toString();
