// Swaps the transports for in-memory ones and takes all chance out of the process. Import it first.
import { registerHooks } from 'node:module';
import './entropy.ts';

/** What is imported, by whom, and the file here that is given instead. */
const SWAPS = [
  ['ws', 'main/market/relay/', 'transports.ts'],
  ['../platform/request-json.ts', 'main/wallet/mint-api.ts', 'transports.ts'],
  ['../platform/request-json.ts', 'main/wallet/lnurl.ts', 'transports.ts'],
  ['./http.ts', 'main/git/push.ts', 'transports.ts'],
  ['node:fs/promises', 'main/missions/full-disk.ts', 'disk.ts'],
  ['@cashu/cashu-ts', 'main/', 'cashu.ts'],
  ['nostr-tools/nip44', 'main/', 'nostr.ts'],
  ['nostr-tools/wasm', 'main/', 'nostr.ts'],
  ['@noble/curves/secp256k1.js', 'main/', 'curves.ts'],
];
const root = new URL('../../../../', import.meta.url).href;

registerHooks({
  resolve(specifier, context, resolve) {
    const [, , file] =
      SWAPS.find(([name, by]) => name === specifier && context.parentURL?.startsWith(root + by)) ??
      [];
    return resolve(file ? new URL(file, import.meta.url).href : specifier, context);
  },
});

// Work that is cut into slices by real time would be cut differently on each run.
performance.now = () => 0;
