import type { Config } from '../home/config/config.ts';
import { normalizeMintUrl } from '../protocol/mints.ts';
import type { Store } from '../home/store/store.ts';

export function configuredMints({ accepted_mints, extra_mints }: Config): string[] {
  return [...new Set([...accepted_mints, ...extra_mints].map(normalizeMintUrl))];
}

/** The configured mints, then any other that holds money or whose books are in doubt. */
export function mintsInUse(store: Store, config: Config): string[] {
  const others = store.all<{ url: string }>(
    'SELECT url FROM wallet_mints WHERE booked_sats != 0 OR halted NOT NULL ORDER BY url',
  );
  return [...new Set([...configuredMints(config), ...others.map(({ url }) => url)])];
}

export function isTrustedMint(store: Store, config: Config, url: string): boolean {
  const once = store.get('SELECT 1 FROM wallet_mints WHERE url = ? AND trusted', url);
  return once !== undefined || configuredMints(config).includes(url);
}

export function rememberMint(store: Store, url: string, trusted: boolean): void {
  store.run(
    `INSERT INTO wallet_mints (url, trusted) VALUES (?, ?)
     ON CONFLICT DO UPDATE SET trusted = max(trusted, excluded.trusted)`,
    url,
    Number(trusted),
  );
}

/** True only when it is known of every accepted mint that the fee on one proof eats `sats`. */
export function cannotCoverMintFee(store: Store, config: Config, sats: number): boolean {
  return config.accepted_mints.every((url) => {
    const sql = 'SELECT min(fee_ppk) AS ppk FROM wallet_keysets WHERE mint = ? AND active';
    const ppk = store.get<{ ppk: number | null }>(sql, normalizeMintUrl(url))?.ppk ?? null;
    return ppk !== null && sats > 0 && sats <= Math.ceil(ppk / 1000);
  });
}

/** Versions 00 and 01, and the base64 ids from before them: those that NUT-13 covers. */
const DERIVABLE_ID = /^(00[0-9a-f]{14}|01[0-9a-f]{64}|[\w+/-]{12})$/;

export function isUsableKeyset({ id, unit }: { id: string; unit: string }): boolean {
  return unit === 'sat' && DERIVABLE_ID.test(id);
}
