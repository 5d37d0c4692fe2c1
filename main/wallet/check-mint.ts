import { systemClock, unixNow } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import type { Reach } from '../platform/request-json.ts';
import { oneLine } from '../platform/text.ts';
import type { MintReport } from '../api/views/wallet.ts';
import { isUsableKeyset } from './known-mints.ts';

const NEEDED_NUTS = {
  7: 'say whether ecash is spent',
  9: 'restore ecash from a key',
  11: "honour the lock on a buyer's payment",
};

const USED_PATHS = ['swap', 'checkstate', 'restore', 'melt/bolt11', 'melt/quote/bolt11'].map(
  (path) => `/v1/${path}`,
);

interface NutInfo {
  supported?: unknown;
  protected_endpoints?: { path: unknown }[];
}

/** NUT-21 gives a path or a prefix with `*`. Older mints give a pattern, of which this reads the start. */
function covers(rule: unknown, path: string): boolean {
  const [, start = '', rest] = /^\^?([\w/-]*)(.*)$/s.exec(String(rule)) ?? [];
  return rest && rest !== '$' ? path.startsWith(start) : path === start;
}

/** Asks a configured mint afresh whether a seat can be paid there. It changes nothing. */
export async function checkMint(
  url: string,
  reach: Reach = { clock: systemClock },
): Promise<MintReport> {
  const { MintApi, signInNeeded } = await import('./mint-api.ts');
  const api = new MintApi(url, reach);
  const [info, { keysets }] = await api.ask((client) =>
    Promise.all([client.getInfo(), client.getKeySets()]),
  );
  const nuts = { ...info.nuts } as Record<string, NutInfo | undefined>;
  const unfit = (lack: string) =>
    new Problem('mint_unfit', `The mint at ${api.host} cannot ${lack}.`, {
      fix: 'Choose another mint in accepted_mints.',
    });
  for (const [nut, ability] of Object.entries(NEEDED_NUTS)) {
    if (!nuts[nut]?.supported) throw unfit(`${ability} (NUT-${nut.padStart(2, '0')})`);
  }
  const guarded = [21, 22].flatMap((nut) => nuts[nut]?.protected_endpoints ?? []);
  if (guarded.some(({ path }) => USED_PATHS.some((used) => covers(path, used)))) {
    throw signInNeeded(api.host);
  }
  const active = keysets.filter(
    (keyset) =>
      keyset.active &&
      isUsableKeyset(keyset) &&
      (keyset.final_expiry || Infinity) > unixNow(reach.clock),
  );
  if (active.length === 0) throw unfit('issue sats with a keyset that Boxseat can use');
  const melts = info.nuts[5]?.methods?.some((one) => one.method === 'bolt11' && one.unit === 'sat');
  return {
    url,
    name: typeof info.name === 'string' ? oneLine(info.name, 80) : undefined,
    inputFeePpk: Math.min(...active.map((keyset) => keyset.input_fee_ppk ?? 0)),
    canWithdraw: Boolean(melts && !info.nuts[5].disabled && nuts[8]?.supported),
    provesSignatures: Boolean(nuts[12]?.supported),
  };
}

/** Passes if any of them does, and otherwise gives the first one's fault. */
export async function checkAnyMint(urls: string[], reach: Reach): Promise<void> {
  await Promise.any(urls.map((url) => checkMint(url, reach))).catch((all: AggregateError) => {
    throw all.errors[0];
  });
}
