import * as z from 'zod/mini';
import { id, nothing, takes, text, url } from '../request.ts';
import type { AccountStatus, CodeSent, Terms } from '../views/account.ts';

const terms = z.strictObject({
  termsVersion: id,
  privacyVersion: id,
  termsUrl: url,
  privacyUrl: url,
  notices: z.array(text(4096)),
});

export const accountRequests = {
  /** From the store: it contacts nobody. */
  account: takes(nothing).gives<AccountStatus | null>(),
  refreshAccount: takes(nothing).gives<AccountStatus>(),
  accountTerms: takes(nothing).gives<Terms>(),
  requestLinkCode: takes(z.strictObject({ email: text(320), label: id, terms })).gives<CodeSent>(),
  confirmLinkCode: takes(id).gives(),
  setProductNews: takes(z.boolean()).gives<AccountStatus>(),
};
