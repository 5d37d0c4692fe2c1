import type { Config } from '../../api/views/config.ts';
import { normalizeMintUrl } from '../../protocol/mints.ts';
import type { Store } from '../store/store.ts';

/** Epoch milliseconds, recorded when a backup has been written and read back. */
export const BACKED_UP_AT = 'backed-up-at';

/** The mints that the last backup names. A restore from it would look at no others. */
const BACKED_UP_MINTS = 'backed-up-mints';

const mintsOf = ({ accepted_mints, extra_mints }: Config) =>
  [...accepted_mints, ...extra_mints].map(normalizeMintUrl);

export function recordBackup(store: Store, config: Config, at: number): void {
  const used = store.all<{ url: string }>(
    'SELECT url FROM wallet_mints WHERE trusted OR booked_sats != 0',
  );
  store.transaction(() => {
    store.setFact(BACKED_UP_AT, at);
    store.setFact(BACKED_UP_MINTS, [...mintsOf(config), ...used.map(({ url }) => url)]);
  });
}

/** Mints that were added, or given money, since the last backup. */
export function mintsMissingFromBackup(store: Store, config: Config): string[] {
  const at = store.fact<number>(BACKED_UP_AT);
  if (at === undefined) return [];
  const urls = (sql: string, ...values: number[]) =>
    store.all<{ url: string }>(sql, ...values).map(({ url }) => url);
  const holding = urls('SELECT url FROM wallet_mints WHERE booked_sats != 0');
  const named = store.fact<string[]>(BACKED_UP_MINTS);
  if (named)
    return [...new Set([...mintsOf(config), ...holding])].filter((url) => !named.includes(url));
  // Format 1 kept no list, so a mint that was first used after the backup may be missing from it.
  const usedBefore = urls('SELECT DISTINCT mint AS url FROM wallet_transfers WHERE at <= ?', at);
  return holding.filter((url) => !usedBefore.includes(url));
}
