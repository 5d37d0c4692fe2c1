// Faults that the seat once had, or could have. Putting one in shows that the simulation would catch it.
import { registerHooks } from 'node:module';

/** The file, the text that mends the fault, and what stood there before. */
export const OLD_FAULTS = {
  'no-credit-by-hand': ['wallet/credits.ts', '!terms.job && !isFromBuyer', '!terms.job'],
  'one-stop-for-all-mints': ['wallet/proof-store.ts', 'mint ?? null', 'null'],
  'late-award-ignores-cap': ['market/work.ts', "state === 'claimed' ||", 'true ||'],
  'restored-seat-works-again': [
    'market/work.ts',
    'earlier = context.wallet.isNewlyImported()',
    'earlier = false',
  ],
  'turn-before-payment': ['market/sessions/admission.ts', 'previous?.state !== (', 'false && ('],
};

export function putBack(name) {
  const [file, mended, faulty] = OLD_FAULTS[name];
  registerHooks({
    load(url, context, load) {
      const loaded = load(url, context);
      if (!url.endsWith(`/main/${file}`)) return loaded;
      const source = Buffer.from(loaded.source).toString();
      if (!source.includes(mended)) throw new Error(`${file} no longer holds "${mended}".`);
      return { ...loaded, source: source.replace(mended, faulty) };
    },
  });
}
