import * as z from 'zod/mini';
import { fetchJson } from './http.ts';
import type { Terms } from '../../api/views/account.ts';

const LAST_KNOWN_VERSION = '20261123';

// A version becomes part of a link that a person opens.
const version = z.string().check(z.regex(/^[\w-]{1,32}$/));
const versionsSchema = z.object({ current: z.object({ terms: version, privacy: version }) });

const NOTICES = [
  "Entering the code accepts the market's Terms and its privacy notice.",
  'The market charges 10% of the price of each paid job. Boxseat pays it from your wallet and shows it in the ledger.',
  "A first link subscribes the email to the market's product news. You can turn that off at once.",
];

/** A site that is down must not block the link, so this falls back to the last version we know. */
export async function currentTerms(site: string): Promise<Terms> {
  const reply = await fetchJson(`${site}/legal/versions.json`).catch(() => undefined);
  const { terms = LAST_KNOWN_VERSION, privacy = LAST_KNOWN_VERSION } =
    versionsSchema.safeParse(reply?.body).data?.current ?? {};
  return {
    termsVersion: terms,
    privacyVersion: privacy,
    termsUrl: `${site}/terms/${terms}`,
    privacyUrl: `${site}/privacy/${privacy}`,
    notices: NOTICES,
  };
}
