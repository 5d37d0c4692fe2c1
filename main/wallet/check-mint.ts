import { systemClock } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import type { Reach } from '../platform/request-json.ts';
import { oneLine } from '../platform/text.ts';
import type { MintReport } from '../api/views/wallet.ts';

const NEEDED_NUTS = {
  7: 'say whether ecash is spent',
  9: 'restore ecash from a key',
  11: "honour the lock on a buyer's payment",
};

/** Asks a configured mint afresh whether a seat can be paid there. It changes nothing. */
export async function checkMint(
  url: string,
  reach: Reach = { clock: systemClock },
): Promise<MintReport> {
  const { MintApi } = await import('./mint-api.ts');
  const api = new MintApi(url, reach);
  const [info, { keysets }] = await api.ask((client) =>
    Promise.all([client.getInfo(), client.getKeySets()]),
  );
  const nuts = { ...info.nuts } as Record<string, { supported?: unknown } | undefined>;
  const unfit = (lack: string) =>
    new Problem('mint_unfit', `The mint at ${api.host} cannot ${lack}.`, {
      fix: 'Choose another mint in accepted_mints.',
    });
  for (const [nut, ability] of Object.entries(NEEDED_NUTS)) {
    if (!nuts[nut]?.supported) throw unfit(`${ability} (NUT-${nut.padStart(2, '0')})`);
  }
  const active = keysets.filter((keyset) => keyset.active && keyset.unit === 'sat');
  if (active.length === 0) throw unfit('issue sats');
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
