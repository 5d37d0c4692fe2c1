import { Problem } from '../platform/problem.ts';
import type { Cipher } from '../home/store/cipher.ts';
import type { Store } from '../home/store/store.ts';

// A key's name is an agent's id, or one of the two below.
const factOf = (name: string) => `model_key:${name}`;

/** The origin is part of the name, so that a provider which moves leaves its key behind. */
export function providerKeyName(id: string, baseUrl: string): string {
  return `provider ${id} ${new URL(baseUrl).origin}`;
}

export function mcpSecretName(agentId: string, server: string, url: string): string {
  return `mcp ${agentId} ${server} ${new URL(url).origin}`;
}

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
  name: string,
  key: string | undefined,
): void {
  store.setFact(factOf(name), key === undefined ? undefined : cipher.seal(keyFromText(key)));
  store.changed('seat');
}

export function readModelKey(store: Store, cipher: Cipher, name: string): string | undefined {
  const sealed = store.fact<string>(factOf(name));
  return sealed && cipher.open(sealed);
}
