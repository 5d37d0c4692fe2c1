import { Problem } from '../platform/problem.ts';
import type { Cipher } from '../home/store/cipher.ts';
import type { Store } from '../home/store/store.ts';

const factOf = (agentId: string) => `model_key:${agentId}`;

/** Takes a key as people paste it: with spaces or quotes around it, or as a whole `export` line. */
export function keyFromText(typed: string): string {
  const key = typed
    .trim()
    .replace(/^(?:export\s+)?[A-Z_]+_(?:KEY|TOKEN)\s*=\s*|^Bearer\s+/, '')
    .replace(/^(["'])(.*)\1$/, '$2');
  if (/^[!-~]{1,8192}$/.test(key)) return key;
  throw new Problem('model_key_invalid', 'A model key is one word of plain letters and signs.', {
    fix: 'Copy the key again, with no spaces or line breaks inside it.',
  });
}

/** Undefined forgets the key. */
export function setModelKey(
  store: Store,
  cipher: Cipher,
  agentId: string,
  key: string | undefined,
): void {
  store.setFact(factOf(agentId), key === undefined ? undefined : cipher.seal(keyFromText(key)));
  store.changed('seat');
}

export function hasModelKey(store: Store, agentId: string): boolean {
  return store.fact(factOf(agentId)) !== undefined;
}

export function readModelKey(store: Store, cipher: Cipher, agentId: string): string | undefined {
  const sealed = store.fact<string>(factOf(agentId));
  return sealed && cipher.open(sealed);
}
